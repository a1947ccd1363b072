package dev.weft.durable.cli;

import dev.weft.durable.Snapshots;
import java.io.IOException;
import java.net.URLClassLoader;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that lead to the program's own classes, for a command that stores values. Close it to release their jars. */
public final class Program implements AutoCloseable {
    @Option(
            names = {"-cp", "--class-path"},
            paramLabel = "PATH",
            description = "The program's jars and folders, as for java.")
    private String classPath = "";

    @Option(
            names = "--snapshots",
            paramLabel = "CLASS#METHOD",
            description = "The program's static method that returns its Snapshots. Needed only for types with codecs.")
    private @Nullable String factory;

    private @Nullable URLClassLoader loader;

    public Class<?> load(String className) throws IOException {
        return Build.classOf(className, loader());
    }

    ValueType type(String name) throws IOException {
        return ValueType.named(name, loader());
    }

    /** The rules by which to store values of these types. */
    public Snapshots snapshots(List<ValueType> types) throws IOException {
        return factory != null ? Build.snapshots(factory, loader()) : allowing(types);
    }

    /** It has no limit on size, since the program may have raised its own. */
    static Snapshots allowing(List<ValueType> types) {
        return Snapshots.builder()
                .allow(types.stream().flatMap(ValueType::ownClasses).toArray(Class<?>[]::new))
                .maxBytes(Integer.MAX_VALUE)
                .build();
    }

    private ClassLoader loader() throws IOException {
        if (loader == null) {
            loader = Build.loader(classPath);
        }
        return loader;
    }

    @Override
    public void close() throws IOException {
        if (loader != null) {
            loader.close();
        }
    }
}
