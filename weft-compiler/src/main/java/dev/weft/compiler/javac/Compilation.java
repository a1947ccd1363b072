package dev.weft.compiler.javac;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.Trees;
import dev.weft.compiler.model.WeaveException;
import dev.weft.compiler.source.SourceClass;
import dev.weft.compiler.source.SourceScan;
import dev.weft.compiler.source.SuspendingMethods;
import dev.weft.compiler.weave.WeaveResult;
import dev.weft.compiler.weave.Weaver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Follows one run of javac: checks each class once it is analysed, and weaves its file once that is written. */
final class Compilation implements TaskListener {
    private static final String NO_OUTPUT = "Weft cannot find the class files to weave, because its annotation"
            + " processor did not run or they are not written to a folder. Put weft-compiler first on the processor"
            + " path and remove -proc:none, or name the folder with -Xplugin:\"Weft output=FOLDER\"";

    private final JavacTask task;
    private final List<String> advised;
    private final Consumer<WeaveResult> observer;
    private final Map<TypeElement, SourceClass> toWeave = new HashMap<>();
    private final Map<@Nullable ModuleElement, Weaver> weavers = new HashMap<>();
    private final Trees trees;
    private final SuspendingMethods marks;
    private final SymbolResolver symbols;
    private final DurableMethods durables;
    private @Nullable ClassOutput output;
    private boolean failed;

    Compilation(JavacTask task, @Nullable ClassOutput output, List<String> advised, Consumer<WeaveResult> observer) {
        this.task = task;
        this.output = output;
        this.advised = advised;
        this.observer = observer;
        this.trees = Trees.instance(task);
        this.marks = new SuspendingMethods(task.getElements());
        this.symbols = new SymbolResolver(task.getElements(), task.getTypes(), marks);
        this.durables = new DurableMethods(task, marks, symbols);
    }

    @Override
    public void started(TaskEvent event) {
        switch (event.getKind()) {
            // This drops what an earlier run on this thread left, if the plug-in was off in it.
            case ANNOTATION_PROCESSING -> ClassOutput.take();
            case GENERATE -> requireOutput(event.getCompilationUnit(), toWeave.get(event.getTypeElement()));
            default -> {}
        }
    }

    @Override
    public void finished(TaskEvent event) {
        switch (event.getKind()) {
            case ANNOTATION_PROCESSING_ROUND -> {
                ClassOutput published = ClassOutput.take();
                output = output == null ? published : output;
            }
            case ANALYZE -> analysed(event.getCompilationUnit(), event.getTypeElement());
            case GENERATE -> generated(event.getCompilationUnit(), toWeave.remove(event.getTypeElement()));
            default -> {}
        }
    }

    private void analysed(CompilationUnitTree unit, @Nullable TypeElement topLevel) {
        if (topLevel == null) {
            return;
        }
        for (SourceClass found : SourceScan.check(task, trees, marks, unit, topLevel)) {
            symbols.add(found.element());
            durables.check(found.element());
            if (found.needsWeaving()) {
                toWeave.put(found.element(), found);
            }
        }
    }

    /** An error now keeps javac from writing the class. Once written, it could be neither woven nor deleted. */
    private void requireOutput(CompilationUnitTree unit, @Nullable SourceClass source) {
        if (source != null && output == null && !failed && !Boolean.getBoolean(WeftPlugin.AGENT_PROPERTY)) {
            fail(unit, source, NO_OUTPUT, 0);
        }
    }

    private void generated(CompilationUnitTree unit, @Nullable SourceClass source) {
        // After an error javac still announces the classes in hand, but no longer writes them.
        if (source == null || failed || output == null) {
            return;
        }
        ModuleElement module = task.getElements().getModuleOf(source.element());
        Path file = output.locate(symbols.internalName(source.element()), module, unit.getSourceFile());
        try {
            WeaveResult woven = weave(
                    file,
                    source,
                    weavers.computeIfAbsent(
                            module, from -> new Weaver(durables.extend(symbols.resolver(from)), advised)));
            for (WeaveResult.Warning warning : woven.warnings()) {
                trees.printMessage(Diagnostic.Kind.WARNING, warning.message(), source.treeAt(warning.line()), unit);
            }
            durables.index(symbols.internalName(source.element()), file);
        } catch (WeaveException e) {
            fail(unit, source, String.valueOf(e.getMessage()), e.line());
        } catch (IOException e) {
            fail(unit, source, "Weft cannot rewrite " + file + ": " + e, 0);
        }
    }

    /** Whatever goes wrong, no unwoven file stays behind for an incremental build to take as up to date. */
    private WeaveResult weave(Path file, SourceClass source, Weaver weaver) throws IOException {
        boolean done = false;
        try {
            WeaveResult woven = weaver.weave(Files.readAllBytes(file), source.iteratorLines());
            if (woven.changed()) {
                Files.write(file, woven.bytes());
            }
            done = true;
            observer.accept(woven);
            return woven;
        } finally {
            if (!done) {
                Files.deleteIfExists(file);
            }
        }
    }

    private void fail(CompilationUnitTree unit, SourceClass source, String message, int line) {
        failed = true;
        trees.printMessage(Diagnostic.Kind.ERROR, message, source.treeAt(line), unit);
    }
}
