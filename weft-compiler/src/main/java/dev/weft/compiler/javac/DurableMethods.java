package dev.weft.compiler.javac;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import dev.weft.compiler.model.ClassInfo;
import dev.weft.compiler.model.DurableMethod;
import dev.weft.compiler.model.MethodInfo;
import dev.weft.compiler.model.Resolver;
import dev.weft.compiler.source.DurableScan;
import dev.weft.compiler.source.SuspendingMethods;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;

/**
 * The {@code @Durable} methods of one compilation. Each is listed in a resource of its own, whose name follows from the
 * method's, so a JVM can find the class without taking a snapshot's word for it, and jars merge without conflict.
 */
final class DurableMethods {
    private static final String INDEX = "META-INF/weft/durable/";

    private final JavacTask task;
    private final SuspendingMethods marks;
    private final SymbolResolver symbols;

    /** By class, then by name and descriptor. */
    private final Map<String, Map<String, DurableMethod>> methods = new HashMap<>();

    private final Map<String, ExecutableElement> byName = new HashMap<>();

    DurableMethods(JavacTask task, SuspendingMethods marks, SymbolResolver symbols) {
        this.task = task;
        this.marks = marks;
        this.symbols = symbols;
    }

    void check(TypeElement type) {
        for (ExecutableElement method : ElementFilter.methodsIn(type.getEnclosedElements())) {
            if (SuspendingMethods.has(method, DurableMethod.ANNOTATION)) {
                DurableScan.check(task, marks, method).ifPresent(found -> add(type, method, found));
            }
        }
    }

    private void add(TypeElement type, ExecutableElement method, DurableMethod found) {
        MethodInfo info = symbols.describe(method);
        methods.computeIfAbsent(symbols.internalName(type), key -> new HashMap<>())
                .put(info.name() + info.descriptor(), found);
        ExecutableElement other = byName.putIfAbsent(found.name(), method);
        if (other != null) {
            Trees trees = Trees.instance(task);
            String message = other.getEnclosingElement() + "." + other + " is also stored as \"" + found.name()
                    + "\". Give each @Durable method a name of its own: @Durable(\"...\")";
            trees.printMessage(
                    Diagnostic.Kind.ERROR,
                    message,
                    trees.getTree(method),
                    trees.getPath(method).getCompilationUnit());
        }
    }

    Resolver extend(Resolver classes) {
        return new Resolver() {
            @Override
            public Optional<ClassInfo> find(String name) {
                return classes.find(name);
            }

            @Override
            public Optional<DurableMethod> durable(String owner, String name, String descriptor) {
                return Optional.ofNullable(methods.getOrDefault(owner, Map.of()).get(name + descriptor));
            }
        };
    }

    /** Lines are only added, since this may be one file of many; a reader passes over those that are out of date. */
    void index(String className, Path classFile) throws IOException {
        if (!classFile.endsWith(className + ".class")) {
            return; // Written beside a source that is not in its package's folder, so there is no root.
        }
        for (DurableMethod method : methods.getOrDefault(className, Map.of()).values()) {
            String root = "../".repeat(className.split("/", -1).length);
            Path file = classFile
                    .toAbsolutePath()
                    .resolve(root + INDEX + UUID.nameUUIDFromBytes(method.name().getBytes(UTF_8)))
                    .normalize();
            TreeSet<String> owners = new TreeSet<>(Files.exists(file) ? Files.readAllLines(file) : Set.of());
            owners.add(className.replace('/', '.'));
            Files.createDirectories(file.getParent());
            Files.writeString(file, String.join("\n", owners) + "\n");
        }
    }
}
