package dev.weft.integration;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Writes a {@link Subject} of random stream pipelines and collection calls. Every function leaves a trace, some by
 * suspending, and at a chosen call one may throw or modify the collection.
 */
final class RandomJdkCalls {
    /**
     * Before 25, the JDK reads a nested {@code flatMap} or {@code sorted} ahead, and stops a {@code flatMap} that
     * follows a {@code mapMulti} one element sooner. Weft follows 25.
     */
    private static final boolean LAZY_JDK = Runtime.version().feature() >= 25;

    private static final String SUPPORT = """
            import dev.weft.Suspends;
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.function.*;
            import java.util.stream.*;
            import probe.Probe;

            public class Calls {
                static int fuse;
                static Runnable fault;
                static boolean modified;

                static void arm(int calls, Runnable action) { fuse = calls; fault = action; modified = false; }
                static void fail() { throw new ArithmeticException(); }
                static Runnable modifying(Runnable change) { return () -> { modified = true; change.run(); }; }

                // Some of the JDK's classes go on for a while after a modification, so the trace ends there.
                static int plain(int salt, Object value) {
                    if (!modified) Probe.log(salt, value);
                    if (--fuse == 0) fault.run();
                    return Math.floorMod(String.valueOf(value).hashCode() * 31 + salt, 7);
                }

                @Suspends static int slow(int salt, Object value) {
                    if (!modified) Probe.pause(salt);
                    return plain(salt, value);
                }

                static Integer orNull(int value) { return value < 2 ? null : value; }
                static <M extends Map<Integer, Integer>> M fill(M map, int size) {
                    for (int i = 0; i < size; i++) map.put(i * 16 % 53, i == 2 ? null : i);
                    return map;
                }

                static class OwnMap extends AbstractMap<Integer, Integer> {
                    final Map<Integer, Integer> inner = new LinkedHashMap<>();
                    public Set<Entry<Integer, Integer>> entrySet() { return inner.entrySet(); }
                    public Integer get(Object key) { Probe.log("get", key); return inner.get(key); }
                    public Integer put(Integer key, Integer value) { Probe.log("put", key); return inner.put(key, value); }
                    public Integer remove(Object key) { Probe.log("remove", key); return inner.remove(key); }
                    public boolean containsKey(Object key) { Probe.log("has", key); return inner.containsKey(key); }
                }
            """;

    /** A kind of stream, and how to make one of its elements from an {@code int}. */
    private enum Shape {
        OBJ("Obj", "Integer.valueOf(%s)"),
        INT("Int", "%s"),
        LONG("Long", "(%s - 3) * 5_000_000_000L"),
        DOUBLE("Double", "(%s - 3) * -0.1");

        final String suffix;
        final String fromInt;

        Shape(String suffix, String fromInt) {
            this.suffix = suffix;
            this.fromInt = fromInt;
        }
    }

    private final Random random;
    private int names;
    private Shape shape = Shape.OBJ;

    /** Whether functions may suspend. In a generator, those after a {@code mapMulti} may not. */
    private boolean maySuspend;

    private RandomJdkCalls(long seed) {
        random = new Random(seed);
    }

    static String generate(long seed, int cases) {
        var writer = new RandomJdkCalls(seed);
        var source = new StringBuilder(SUPPORT);
        var run = new StringBuilder("@Suspends public static void run() {\n");
        for (int i = 0; i < cases; i++) {
            writer.maySuspend = true;
            String body = i % 4 == 0 ? writer.collectionCall() : i % 4 == 1 ? writer.mapCall() : writer.streamCall();
            source.append("@Suspends static void case%d() { Probe.log(\"%s\"); %s }\n".formatted(i, body, body));
            run.append("try { case%d(); } catch (RuntimeException e) { Probe.log(e.getClass()); }\n".formatted(i));
        }
        return source.append(run).append("}}").toString();
    }

    private String collectionCall() {
        String items = "List.of(" + numbers() + ")";
        boolean isList = random.nextBoolean();
        String made = isList
                ? pick(
                        "new ArrayList<>(%s)",
                        "new ArrayList<>(%s)", "new LinkedList<>(%s)", "%s", "Arrays.asList(4, 1, 4)")
                : pick(
                        "new HashSet<>(%s)",
                        "new LinkedHashSet<>(%s)", "new TreeSet<>(%s)", "fill(new HashMap<>(), 5).keySet()");
        List<String> calls = new ArrayList<>(List.of(
                "c.forEach(" + function("%s") + ");",
                "c.iterator().forEachRemaining(" + function("%s") + ");",
                "Probe.log(c.removeIf(" + function("%s < 3") + "));"));
        if (isList) {
            calls.add("c.replaceAll(" + function("%s") + ");");
        } else if (random.nextInt(3) == 0) {
            made = pick("new ArrayDeque<>(%s)", "new PriorityQueue<>(%s)", "new CopyOnWriteArrayList<>(%s)");
            calls.subList(1, 3).clear();
        }
        return "%s<Integer> c = %s; %s %s"
                .formatted(
                        isList ? "List" : "Collection",
                        made.formatted(items),
                        arm("c.add(99)", made.contains("Deque") ? "c.add(1)" : "c.remove(c.iterator().next())"),
                        logging(pick(calls.toArray(String[]::new))));
    }

    private String mapCall() {
        String made =
                pick("HashMap<>()", "LinkedHashMap<>()", "LinkedHashMap<>(4, 1f, true)", "TreeMap<>()", "OwnMap()");
        int key = random.nextInt(6) * 16 % 53 + pick(0, 0, 0, 64);
        String both = "(k, v) -> orNull(" + trace("k + ' ' + String.valueOf(v)") + ")";
        String call = pick(
                "c.forEach(" + both + ");",
                "c.replaceAll(" + both + ");",
                "Probe.log(c.computeIfAbsent(%d, %s));".formatted(key, function("orNull(%s)")),
                "Probe.log(c.computeIfPresent(%d, %s));".formatted(key, both),
                "Probe.log(c.compute(%d, %s));".formatted(key, both),
                "Probe.log(c.merge(%d, 5, %s));".formatted(key, both));
        return "Map<Integer, Integer> c = fill(new %s, %d); %s %s"
                .formatted(made, random.nextInt(7), arm("c.put(99, 1)", "c.remove(0)"), logging(call));
    }

    private static String logging(String call) {
        return "try { " + call + " } finally { if (!modified) Probe.log(c); }";
    }

    private String arm(String... changes) {
        String fault = random.nextBoolean() ? "Calls::fail" : "modifying(() -> " + pick(changes) + ")";
        return "arm(%d, %s);".formatted(random.nextInt(3) == 0 ? 1 + random.nextInt(3) : 0, fault);
    }

    private String streamCall() {
        String made = pick("ArrayList<>(", "LinkedList<>(", "HashSet<>(", "TreeSet<>(", "LinkedHashSet<>(");
        String pipeline = head(true) + stages(1 + random.nextInt(5), 0);
        // After a modification the JDK may pass on more elements, so those runs have no stage that could stop first.
        if (random.nextInt(8) == 0) {
            maySuspend = true;
            return "Collection<Integer> c = new %sList.of(3, 1, 2)); arm(%d, modifying(() -> c.add(9))); Probe.log(%s);"
                    .formatted(
                            made,
                            1 + random.nextInt(3),
                            "c.stream().map(x -> slow(1, x)).collect(Collectors.toList())");
        }
        return "Collection<Integer> c = new %sList.of(%s)); arm(%d, Calls::fail); %s"
                .formatted(made, numbers(), pick(0, 0, 0, 2, 7), terminal(pipeline));
    }

    private String head(boolean mayBeEndless) {
        shape = pick(Shape.values());
        String endless = mayBeEndless ? ".limit(" + random.nextInt(6) + ")" : ".limit(2)";
        return switch (shape) {
            case OBJ ->
                pick(
                        "c.stream()",
                        "c.stream()",
                        "Stream.<Integer>of(" + numbers() + ")",
                        "Arrays.stream(new Integer[] {" + numbers() + "})",
                        "Stream.iterate(1, " + plainFunction("%s") + ")" + endless);
            case INT -> pick("IntStream.range(0, " + random.nextInt(6) + ")", "IntStream.of(" + numbers() + ")");
            case LONG -> pick("LongStream.rangeClosed(1, 4)", "LongStream.generate(() -> plain(0, 0))" + endless);
            case DOUBLE -> "DoubleStream.of(0.0, -0.0, Double.NaN, 1e17, 0.1)" + pick("", ".skip(3)");
        };
    }

    private String stages(int count, int depth) {
        var text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            text.append(stage(depth));
        }
        return text.toString();
    }

    private String stage(int depth) {
        return switch (random.nextInt(13)) {
            case 0 -> ".filter(" + function("%s < 5") + ")";
            case 1 -> ".peek(" + function("%s") + ")";
            case 2 -> pick(".takeWhile(", ".dropWhile(") + function("%s < 5") + ")";
            case 3 -> pick(".limit(", ".skip(") + random.nextInt(4) + ")";
            case 4 -> ".distinct()";
            case 5 ->
                depth > 0 && !LAZY_JDK
                        ? ""
                        : shape == Shape.OBJ && random.nextBoolean()
                                ? ".sorted(Comparator.reverseOrder())"
                                : ".sorted()";
            case 6 -> widen();
            case 7, 8 -> (LAZY_JDK ? depth <= 1 : depth == 0 && maySuspend) ? flatMap(depth) : "";
            case 9 -> depth > 0 ? pick(".unordered()", ".sequential()") : mapMulti();
            default -> mapTo(pick(Shape.values()));
        };
    }

    private String mapTo(Shape target) {
        String name = target == shape ? "map" : "mapTo" + target.suffix;
        shape = target;
        return "." + name + "(" + function(target.fromInt) + ")";
    }

    private String widen() {
        Shape from = shape;
        if (from == Shape.INT && random.nextBoolean()) {
            shape = pick(Shape.OBJ, Shape.LONG);
            return shape == Shape.OBJ ? ".boxed()" : ".asLongStream()";
        }
        if (from == Shape.INT || from == Shape.LONG) {
            shape = Shape.DOUBLE;
            return ".asDoubleStream()";
        }
        return "";
    }

    private String flatMap(int depth) {
        Shape outer = shape;
        String name = "x" + names++;
        String first = trace(name);
        String inner = head(false) + stages(random.nextInt(3), depth + 1);
        if (outer != Shape.OBJ && shape != outer) {
            inner += mapTo(outer);
        }
        return ".flatMap%s(%s -> { if (%s == 0) return null; return %s.onClose(() -> Probe.log('c')); })"
                .formatted(shape == outer ? "" : "To" + shape.suffix, name, first, inner);
    }

    private String mapMulti() {
        String element = shape.fromInt.formatted(trace("m"));
        maySuspend = false;
        return ".%smapMulti((m, sink) -> { sink.accept(%s); sink.accept(m); })"
                .formatted(shape == Shape.OBJ ? "<Integer>" : "", element);
    }

    private String terminal(String pipeline) {
        if (random.nextInt(6) == 0) {
            return pipeline + pick(".forEach(", ".forEachOrdered(") + function("%s") + ");";
        }
        String operator = "(p, q) -> " + shape.fromInt.formatted(trace("p + String.valueOf(q)"));
        String any = pick(
                pick(".anyMatch(", ".allMatch(", ".noneMatch(") + function("%s < 3") + ")",
                ".reduce(" + pick("", "1, ") + operator + ")",
                pick(".count()", ".findFirst()", ".findAny()"),
                ".toArray()");
        String particular = shape == Shape.OBJ
                ? pick(
                        ".toList()",
                        ".toArray(Integer[]::new)",
                        ".min(Comparator.naturalOrder())",
                        ".max(Comparator.comparing(k -> k % 3))",
                        ".reduce(0, " + operator + ", Integer::sum)",
                        ".collect(Collectors.groupingBy(" + plainFunction("%s") + "))",
                        ".collect(Collectors.mapping(String::valueOf, Collectors.joining()))")
                : pick(
                        ".sum()",
                        ".min()",
                        ".max()",
                        ".average()",
                        ".summaryStatistics()",
                        ".collect(StringBuilder::new, StringBuilder::append, StringBuilder::append)");
        return "Probe.log((Object) " + pipeline + pick(any, particular) + ");";
    }

    /** A lambda of one parameter, whose result is {@code format} around a traced number. */
    private String function(String format) {
        String name = "x" + names++;
        return name + " -> " + format.formatted(trace(name));
    }

    private String plainFunction(String format) {
        return function(format).replace("slow(", "plain(");
    }

    private String trace(String value) {
        return (maySuspend && random.nextInt(4) > 0 ? "slow(" : "plain(") + names++ + ", " + value + ")";
    }

    private String numbers() {
        return String.join(
                ", ",
                random.ints(random.nextInt(7), 0, 6).mapToObj(String::valueOf).toList());
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
