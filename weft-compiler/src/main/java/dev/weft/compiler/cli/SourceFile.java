package dev.weft.compiler.cli;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import dev.weft.compiler.javac.WeftPlugin;
import dev.weft.compiler.weave.WeaveResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** One source file, compiled with the plug-in against this JVM's class path. */
final class SourceFile extends SimpleJavaFileObject {
    /**
     * The outcome.
     *
     * @param topLevel the binary names of the top-level classes, in source order
     */
    record Compiled(List<ArchiveEntry> classFiles, List<String> topLevel, List<WeaveResult> woven) {}

    private final Path path;
    private final String text;

    private SourceFile(Path path, String text) {
        super(path.toUri(), Kind.SOURCE);
        this.path = path;
        this.text = text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** Compiles the file, and prints javac's diagnostics. It leaves nothing on disk. */
    static Compiled compile(Path path, PrintWriter diagnostics) throws CommandFailure {
        SourceFile source = read(path);
        try (TemporaryFolder classes = new TemporaryFolder(Files.createTempDirectory("weft"))) {
            return source.compileInto(classes.folder(), diagnostics);
        } catch (IOException e) {
            throw CommandFailure.cannot("use a temporary folder", e);
        }
    }

    private static SourceFile read(Path path) throws CommandFailure {
        try {
            return new SourceFile(path, Files.readString(path));
        } catch (CharacterCodingException e) {
            throw new CommandFailure(path + " is not UTF-8 text", e);
        } catch (IOException e) {
            throw CommandFailure.cannot("read " + path, e);
        }
    }

    private Compiled compileInto(Path classes, PrintWriter diagnostics) throws CommandFailure {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        List<String> options = List.of(
                "-g",
                "-proc:none",
                "-Xdiags:verbose",
                WeftPlugin.OFF,
                "-classpath",
                System.getProperty("java.class.path"),
                "-d",
                classes.toString());
        JavacTask task = (JavacTask) javac.getTask(diagnostics, null, null, options, null, List.of(this));
        List<WeaveResult> woven = new ArrayList<>();
        List<String> topLevel = new ArrayList<>();
        WeftPlugin.attach(task, classes, woven::add);
        task.addTaskListener(new TaskListener() {
            @Override
            public void finished(TaskEvent event) {
                if (event.getKind() == TaskEvent.Kind.ENTER && topLevel.isEmpty()) {
                    topLevel.addAll(classNames(event.getCompilationUnit()));
                }
            }
        });
        if (!task.call()) {
            throw new CommandFailure(path + " does not compile");
        }
        return new Compiled(Archives.read(classes), topLevel, woven);
    }

    private static List<String> classNames(CompilationUnitTree unit) {
        String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
        List<String> names = new ArrayList<>();
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type) {
                names.add(prefix + type.getSimpleName());
            }
        }
        return names;
    }

    @Override
    public String getName() {
        return path.toString();
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    /** As with {@code java File.java}, a public class need not be named after its file. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return kind == Kind.SOURCE && !simpleName.endsWith("-info");
    }
}
