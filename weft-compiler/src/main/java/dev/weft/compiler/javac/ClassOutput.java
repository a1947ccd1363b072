package dev.weft.compiler.javac;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.ModuleElement;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/**
 * Where javac writes class files.
 *
 * <p>The processor finds out, and the plug-in needs to know. Gradle and {@code --processor-module-path} load the two
 * in different class loaders, so they share no static field. The answer travels in a system property instead, which is
 * named after the compiling thread and lives for one round of processing.
 *
 * @param root the output folder, or null if each class goes beside its source
 * @param perModule whether the root holds a folder for each module
 */
record ClassOutput(@Nullable Path root, boolean perModule) {
    private static final String PROBE_PACKAGE = "weft.probe";
    private static final String PROBE_FILE = "Probe.class";
    private static final String BESIDE_SOURCE = "source:";
    private static final String FLAT = "flat:";
    private static final String PER_MODULE = "modules:";

    static ClassOutput in(Path folder) {
        return new ClassOutput(folder, false);
    }

    /** The processor's half. It publishes nothing if the output is not in the file system. */
    static void publish(ProcessingEnvironment environment) {
        Path flat = probe(environment, "");
        if (flat != null) {
            // Without -d, javac ignores the package of a file that has no source to go beside.
            boolean hasFolder = flat.endsWith(Path.of("weft", "probe", PROBE_FILE));
            System.setProperty(key(), hasFolder ? FLAT.concat(ancestor(flat, 3)) : BESIDE_SOURCE);
            return;
        }
        // Under --module-source-path, a probe must name a module; any will do.
        Path nested = probe(environment, "java.base/");
        if (nested != null) {
            System.setProperty(key(), PER_MODULE.concat(ancestor(nested, 4)));
        }
    }

    /** The plug-in's half: takes what was published on this thread, if anything. */
    static @Nullable ClassOutput take() {
        String value = System.clearProperty(key());
        if (value == null) {
            return null;
        }
        Path root = value.equals(BESIDE_SOURCE) ? null : Path.of(value.substring(value.indexOf(':') + 1));
        return new ClassOutput(root, value.startsWith(PER_MODULE));
    }

    /** The file of a class, given its internal name. */
    Path locate(String name, @Nullable ModuleElement module, JavaFileObject source) {
        if (root == null) {
            String file = name.substring(name.lastIndexOf('/') + 1) + ".class";
            URI uri = source.toUri();
            return isFile(uri) ? Path.of(uri).resolveSibling(file) : Path.of(file);
        }
        Path folder = perModule && module != null
                ? root.resolve(module.getQualifiedName().toString())
                : root;
        return folder.resolve(name + ".class");
    }

    private static @Nullable Path probe(ProcessingEnvironment environment, String module) {
        try {
            URI uri = environment
                    .getFiler()
                    .getResource(StandardLocation.CLASS_OUTPUT, module.concat(PROBE_PACKAGE), PROBE_FILE)
                    .toUri();
            return isFile(uri) ? Path.of(uri) : null;
        } catch (IOException | IllegalArgumentException | UnsupportedOperationException e) {
            return null; // The plug-in reports it, if a class turns out to need weaving.
        }
    }

    private static boolean isFile(URI uri) {
        return "file".equals(uri.getScheme());
    }

    private static String ancestor(Path file, int levels) {
        return file.resolve("../".repeat(levels)).normalize().toString();
    }

    private static String key() {
        return "dev.weft.output.".concat(Integer.toString(System.identityHashCode(Thread.currentThread())));
    }
}
