package dev.weft.compiler.javac;

import com.sun.source.util.JavacTask;
import com.sun.source.util.Plugin;
import dev.weft.compiler.weave.WeaveResult;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * The javac plug-in. It starts by itself when it is on the processor path. {@link #OFF} stops that, and
 * {@code -Xplugin:"Weft output=FOLDER"} tells it where the class files go, so that it needs no annotation processing.
 */
public final class WeftPlugin implements Plugin {
    /** The javac option that turns the plug-in off. */
    public static final String OFF = "-Xplugin:Weft off";

    /** The system property by which the agent says that this JVM weaves classes as it loads them. */
    public static final String AGENT_PROPERTY = "dev.weft.agent";

    private static final String OUTPUT = "output=";

    /** For javac's service loader. */
    public WeftPlugin() {}

    /** Checks and weaves a compilation that runs with {@link #OFF}, and shows each woven class to an observer. */
    public static void attach(JavacTask task, Path classOutput, Consumer<WeaveResult> observer) {
        task.addTaskListener(new Compilation(task, ClassOutput.in(classOutput), observer));
    }

    @Override
    public String getName() {
        return "Weft";
    }

    @Override
    public boolean autoStart() {
        return true;
    }

    @Override
    public void init(JavacTask task, String... args) {
        String option = String.join(" ", args); // javac splits at spaces, even within a path.
        if (option.isEmpty()) {
            task.addTaskListener(new Compilation(task, null, woven -> {}));
        } else if (option.startsWith(OUTPUT)) {
            attach(task, Path.of(option.substring(OUTPUT.length())), woven -> {});
        } else if (!option.equals("off")) {
            throw new IllegalArgumentException("Weft's options are off and output=FOLDER, not " + option);
        }
    }
}
