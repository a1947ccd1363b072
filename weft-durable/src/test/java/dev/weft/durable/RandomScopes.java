package dev.weft.durable;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes durable methods that nest scopes at random. The variables are of few types, so a wrong slot would still fit. */
final class RandomScopes {
    private static final int METHODS = 20;

    private final Random random;
    private final List<String> scope = new ArrayList<>();
    private int names;

    RandomScopes(long seed) {
        random = new Random(seed);
    }

    String source() {
        StringBuilder out = new StringBuilder("""
                import dev.weft.*; import dev.weft.durable.*; import java.util.*;
                public class Cases {
                  record Res(int n) implements AutoCloseable { public void close() {} }
                  record Pair(Object left, int right) {}
                  static Object box(Object o) { return o; }
                """);
        for (int i = 0; i < METHODS; i++) {
            out.append("@Durable @Suspends static void m%d(Generator.Out<Object> out) %s\n".formatted(i, block(3)));
        }
        return out
                + "public static Map<String, Generator.Body<Object>> all() { var all = new HashMap<String, Generator.Body<Object>>();"
                + IntStream.range(0, METHODS)
                        .mapToObj("all.put(\"m%1$d\", Cases::m%1$d);"::formatted)
                        .collect(Collectors.joining())
                + "return all; } }";
    }

    private String block(int depth, String... declared) {
        int size = scope.size();
        scope.addAll(List.of(declared));
        StringBuilder out = new StringBuilder("{\n");
        for (int i = random.nextInt(3); i >= 0; i--) {
            out.append(statement(depth - 1)).append('\n');
        }
        List<String> read = scope.stream().filter(name -> random.nextBoolean()).toList();
        out.append("%s: out.yield(List.of(%s).toString());".formatted(name(), String.join(", ", read)));
        scope.subList(size, scope.size()).clear();
        return out + "}";
    }

    private String statement(int depth) {
        String a = name();
        String b = name();
        int n = names;
        List<Supplier<String>> choices = new ArrayList<>(List.of(
                () -> declare(a, "int %s = Math.abs(%d);".formatted(a, n)),
                () -> declare(a, "long %s = Math.abs(%d);".formatted(a, n)),
                () -> declare(a, "String %s = \"s%d\";".formatted(a, n)),
                () -> declare(a, "int %1$s; int %2$s; %1$s = %3$d;".formatted(a, b, n)),
                () -> declare(a, "final int %s = %d;".formatted(a, n)),
                () -> declare(a, "if (!(box(\"p%d\") instanceof String %s)) return;".formatted(n, a))));
        if (depth > 0) {
            choices.addAll(List.of(
                    () -> block(depth),
                    () -> "for (int %1$s = 0; %1$s < 2; %1$s++) %2$s".formatted(a, block(depth, a)),
                    () -> "for (int %s : new int[] {%d, 7}) %s".formatted(a, n, block(depth, a)),
                    () -> "for (String %s : List.of(\"e%d\", \"f\")) %s".formatted(a, n, block(depth, a)),
                    () -> "try (Res %s = new Res(%d)) %s finally { int %s = 1; }".formatted(a, n, block(depth, a), b),
                    () -> "try { int %s = 1; if (%1$s > 0) throw new Error(); } catch (Error %s) { %2$s = null; %s }"
                            .formatted(b, a, block(depth)),
                    () -> "switch (\"k\".trim()) { case \"j\": int %s = 1; break; default: %s }"
                            .formatted(a, block(depth)),
                    () -> "switch (Math.abs(1)) { case 0 -> { } default -> %s }".formatted(block(depth)),
                    () -> declare(
                            a,
                            "int %s = switch (\"k\".trim()) { default -> { %s yield %d; } };"
                                    .formatted(a, block(depth), n)
                                    .replace("return;", "throw new Error();")),
                    () -> "if (box(%d) instanceof String %s) %s else if (box(%1$d) instanceof Integer %s) %s"
                            .formatted(n, a, block(depth, a), b, block(depth, b))));
        }
        if (depth > 0 && Runtime.version().feature() >= 21) {
            choices.addAll(List.of(
                    () ->
                            "switch (box(\"q%d\")) { case Integer %s -> %s case String %s when %4$s.length() > 1 -> %s default -> {} }"
                                    .formatted(n, a, block(depth, a), b, block(depth, b)),
                    () -> "if (box(new Pair(new Pair(1, %d), 3)) instanceof Pair(Pair(Object %s, int %s), int %s)) %s"
                            .formatted(n, name(), a, b, block(depth, a, b)),
                    () ->
                            "switch (box(new Pair(\"r\", %d))) { case Res(int %s) -> {} case Pair(String %s, int %s) -> %s default -> {} }"
                                    .formatted(n, name(), a, b, block(depth, a, b))));
        }
        return choices.get(random.nextInt(choices.size())).get();
    }

    private String declare(String name, String statement) {
        scope.add(name);
        return statement;
    }

    private String name() {
        return "v" + names++;
    }
}
