package dev.weft.compiler.javac;

import com.sun.source.util.JavacTask;
import com.sun.source.util.Plugin;
import dev.weft.compiler.weave.WeaveResult;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * The javac plug-in. It starts by itself when it is on the processor path. {@link #OFF} stops that, and
 * {@code -Xplugin:"Weft output=FOLDER"} tells it where the class files go, so that it needs no annotation processing.
 * Before that may come {@code advised=a.B,c.D}, which lists annotations to treat as {@code @Advised}.
 */
public final class WeftPlugin implements Plugin {
    /** The javac option that turns the plug-in off. */
    public static final String OFF = "-Xplugin:Weft off";

    /** The system property by which the agent says that this JVM weaves classes as it loads them. */
    public static final String AGENT_PROPERTY = "dev.weft.agent";

    private static final String ADVISED = "advised=";
    private static final String OUTPUT = "output=";

    /** For javac's service loader. */
    public WeftPlugin() {}

    /** Checks and weaves a compilation that runs with {@link #OFF}, and shows each woven class to an observer. */
    public static void attach(JavacTask task, Path classOutput, Consumer<WeaveResult> observer) {
        task.addTaskListener(new Compilation(task, ClassOutput.in(classOutput), List.of(), observer));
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
        boolean hasAdvised = args.length > 0 && args[0].startsWith(ADVISED);
        List<String> advised = hasAdvised ? advised(args[0]) : List.of();
        // javac splits at spaces, even within a path.
        String option = String.join(" ", List.of(args).subList(hasAdvised ? 1 : 0, args.length));
        if (option.isEmpty() || option.startsWith(OUTPUT)) {
            ClassOutput output = option.isEmpty() ? null : ClassOutput.in(Path.of(option.substring(OUTPUT.length())));
            task.addTaskListener(new Compilation(task, output, advised, woven -> {}));
        } else if (!option.equals("off")) {
            throw new IllegalArgumentException(
                    "Weft's options are off, advised=ANNOTATIONS and output=FOLDER, not " + option);
        }
    }

    /** Reads the option {@code advised=a.B,c.D}, which the agent has too. */
    public static List<String> advised(String option) {
        if (!option.matches("advised=[\\p{javaJavaIdentifierPart}.,]+")) {
            throw new IllegalArgumentException(
                    "Expected advised= and the names of annotations, with commas between, not " + option);
        }
        return List.of(option.substring(ADVISED.length()).split(","));
    }
}
