package dev.weft.compiler.model;

import java.util.List;
import java.util.Set;

/** The JDK's methods that may be given a function that suspends. The source checks and the weaver both read this. */
public final class JdkMethods {
    /**
     * Methods of a type that is not a stream.
     *
     * @param type the binary name of the type that declares them
     * @param target the class of {@code dev.weft.runtime.jdk} that holds their suspending versions
     */
    public record Family(String type, String target, Set<String> methods) {}

    private static final Set<String> OF_ANY_OPTIONAL =
            Set.of("ifPresent", "ifPresentOrElse", "orElseGet", "orElseThrow", "filter", "map", "flatMap", "or");

    public static final List<Family> FAMILIES = List.of(
            new Family("java.lang.Iterable", "Iterables", Set.of("forEach")),
            new Family("java.util.Iterator", "Iterables", Set.of("forEachRemaining")),
            new Family("java.util.Collection", "Iterables", Set.of("removeIf")),
            new Family("java.util.List", "Iterables", Set.of("replaceAll")),
            new Family(
                    "java.util.Map",
                    "Maps",
                    Set.of("forEach", "replaceAll", "computeIfAbsent", "computeIfPresent", "compute", "merge")),
            new Family("java.util.Optional", "Optionals", OF_ANY_OPTIONAL),
            new Family("java.util.OptionalInt", "Optionals", OF_ANY_OPTIONAL),
            new Family("java.util.OptionalLong", "Optionals", OF_ANY_OPTIONAL),
            new Family("java.util.OptionalDouble", "Optionals", OF_ANY_OPTIONAL));

    /** The binary names of the stream interfaces. */
    public static final Set<String> STREAMS = Set.of(
            "java.util.stream.BaseStream",
            "java.util.stream.Stream",
            "java.util.stream.IntStream",
            "java.util.stream.LongStream",
            "java.util.stream.DoubleStream");

    /** The intermediate operations of a stream whose function may suspend. */
    public static final Set<String> FUNCTION_STAGES = Set.of(
            "filter",
            "peek",
            "takeWhile",
            "dropWhile",
            "map",
            "mapToObj",
            "mapToInt",
            "mapToLong",
            "mapToDouble",
            "flatMap",
            "flatMapToInt",
            "flatMapToLong",
            "flatMapToDouble",
            "mapMulti",
            "mapMultiToInt",
            "mapMultiToLong",
            "mapMultiToDouble");

    /** The terminal operations of a stream whose function may suspend. */
    public static final Set<String> FUNCTION_TERMINALS =
            Set.of("forEach", "forEachOrdered", "reduce", "anyMatch", "allMatch", "noneMatch");

    private JdkMethods() {}

    /** Whether the stream operation with this name may be given a function that suspends. */
    public static boolean takesStreamFunction(String name) {
        return FUNCTION_STAGES.contains(name) || FUNCTION_TERMINALS.contains(name);
    }

    /** Whether the stream operation with this name takes a function that returns a stream. */
    public static boolean flattens(String name) {
        return name.startsWith("flatMap");
    }
}
