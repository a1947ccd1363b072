package dev.weft.integration.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.integration.tools.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each function that may not suspend is refused, and each piece of advice in the message then leads to a right result. */
class LambdaAdviceTest {
    /**
     * Each source is the members of a class, on one line. One of them is {@code run}, which returns {@code [2, 4]}.
     *
     * @param advice a part of the message, and the source once that is followed, in turn
     */
    private record Case(String refused, List<String> advice) {
        Case(String refused, String... advice) {
            this(refused, List.of(advice));
        }
    }

    private static final String RUN = "@Suspends static Object run() ";

    private static final List<Case> CASES = List.of(
            new Case(
                    "static Object run() { return NUMBERS.stream().map(n -> twice(n)).toList(); }",
                    "run is a plain method. Mark run @Suspends",
                    RUN + "{ return NUMBERS.stream().map(n -> twice(n)).toList(); }",
                    "or @Blocking to make its thread wait",
                    "@Blocking static Object run() { return NUMBERS.stream().map(n -> twice(n)).toList(); }"),
            new Case(
                    RUN + "{ return library(n -> twice(n)); }",
                    "Use an interface whose method is @Suspends",
                    RUN + "{ return ours(n -> twice(n)); }",
                    "move the lambda to a plain method marked @Blocking",
                    RUN + "{ return moved(); } @Blocking static Object moved() { return library(n -> twice(n)); }"),
            new Case(
                    RUN + "{ UnaryOperator<Integer> f = Base::twice; return NUMBERS.stream().map(f).toList(); }",
                    "Write it directly in the call",
                    RUN + "{ return NUMBERS.stream().map(Base::twice).toList(); }"),
            new Case(
                    RUN
                            + "{ return Generator.of(out -> library(n -> { out.yield(2 * n); return n; })).stream().toList(); }",
                    "use a stackful body",
                    RUN + "{ return Generator.stackful(out -> library(n -> { out.accept(2 * n); return n; }))"
                            + ".stream().toList(); }"),
            new Case(
                    RUN + "{ return Stream.of(4, 2).sorted(Comparator.comparing(Base::twice)).toList(); }",
                    "a comparator cannot. Compute each key first, in a map stage",
                    RUN + "{ return Stream.of(4, 2).map(n -> Map.entry(twice(n), n)).sorted(Map.Entry.comparingByKey())"
                            + ".map(Map.Entry::getValue).toList(); }"),
            new Case(
                    RUN + "{ var all = Arrays.asList(4, 2); all.sort((a, b) -> twice(a) - 2 * b); return all; }",
                    "or a loop, and compare the results",
                    RUN + "{ var all = Arrays.asList(4, 2); var keys = new HashMap<Integer, Integer>();"
                            + " for (int n : all) keys.put(n, twice(n)); all.sort(Comparator.comparing(keys::get));"
                            + " return all; }"),
            new Case(
                    RUN + "{ return NUMBERS.stream().collect(Collectors.toMap(n -> n, Base::twice)).values(); }",
                    "a collector cannot. Make the call in a map stage, and collect its results",
                    RUN + "{ return NUMBERS.stream().map(n -> Map.entry(n, twice(n)))"
                            + ".collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)).values(); }"),
            new Case(
                    RUN + "{ return NUMBERS.stream().map(Base::twice).parallel().toList(); }",
                    "this stream is parallel, so its functions run on threads that are not the task's. Make it sequential",
                    RUN + "{ return NUMBERS.parallelStream().map(Base::twice).sequential().toList(); }"),
            new Case(
                    RUN + "{ return NUMBERS.parallelStream().map(Base::twice).toList(); }",
                    "start a task for each element with Scope.async",
                    RUN + "{ return Weft.scoped(scope -> Task.awaitAll("
                            + "NUMBERS.stream().map(n -> scope.async(() -> twice(n))).toList())); }"),
            new Case(
                    RUN + "{ Stream<Integer> later = NUMBERS.stream().map(Base::twice); return later.toList(); }",
                    "this stream leaves the expression, so its functions would run later, in other code. End it here",
                    RUN + "{ List<Integer> now = NUMBERS.stream().map(Base::twice).toList(); return now; }"),
            new Case(
                    RUN + "{ return NUMBERS.stream().map(Base::twice).iterator(); }",
                    "or use a Source",
                    RUN + "{ Source<Integer> later = Source.of(out -> NUMBERS.forEach(n -> out.yield(twice(n))));"
                            + " return later.toList(); }"),
            new Case(
                    RUN + "{ synchronized (NUMBERS) { return NUMBERS.stream().map(Base::twice).toList(); } }",
                    "not allowed in a synchronized block",
                    RUN + "{ List<Integer> copy; synchronized (NUMBERS) { copy = List.copyOf(NUMBERS); }"
                            + " return copy.stream().map(Base::twice).toList(); }"),
            new Case(
                    RUN
                            + "{ return NUMBERS.stream().map(n -> { synchronized (NUMBERS) { return twice(n); } }).toList(); }",
                    "use a dev.weft.sync.Mutex",
                    RUN + "{ var mutex = new dev.weft.sync.Mutex(); return NUMBERS.stream().map(n -> {"
                            + " mutex.lock(); try { return twice(n); } finally { mutex.unlock(); } }).toList(); }"),
            new Case(
                    "@Durable " + RUN
                            + "{ var all = new ArrayList<>(); NUMBERS.forEach(n -> all.add(twice(n))); return all; }",
                    "a @Durable method cannot store its place inside forEach. Write it out as a for loop",
                    "@Durable " + RUN
                            + "{ var all = new ArrayList<>(); for (int n : NUMBERS) { int m = twice(n); all.add(m); }"
                            + " return all; }"),
            new Case(
                    "@Durable " + RUN + "{ return List.of(2, Optional.of(2).map(Base::twice).orElse(0)); }",
                    "or as an if",
                    "@Durable " + RUN
                            + "{ var given = Optional.of(2); int m = 0; if (given.isPresent()) m = twice(given.get());"
                            + " return List.of(2, m); }"));

    private static final String BASE = """
            import dev.weft.*; import dev.weft.durable.Durable; import java.util.*; import java.util.function.*; \
            import java.util.stream.*; class Base { static final List<Integer> NUMBERS = List.of(1, 2); \
            @Suspends static int twice(int n) { Weft.sleep(java.time.Duration.ofMillis(1)); return 2 * n; } \
            static Object library(UnaryOperator<Integer> f) { return List.of(f.apply(1), f.apply(2)); } \
            interface Step { @Suspends int apply(int n); } \
            @Suspends static Object ours(Step f) { return List.of(f.apply(1), f.apply(2)); } }
            """;

    private static final Pattern ERROR = Pattern.compile("(?m)^.*\\.java:(\\d+): error: (.*)$");

    @Test
    void eachIsRefusedWithItsAdvice(@TempDir Path temporary) throws IOException {
        var work = new Workspace(temporary);
        Path source = work.write(
                "Main.java", classes(CASES.stream().map(Case::refused).toList()));

        String printed = work.compile("classes", "-cp", Workspace.TEST_CLASS_PATH, source)
                .refusal();

        var messages = ERROR.matcher(printed)
                .results()
                .collect(Collectors.toMap(error -> Integer.parseInt(error.group(1)) - 2, error -> error.group(2)));
        assertThat(messages).as(printed).hasSameSizeAs(CASES);
        messages.forEach((index, message) -> assertThat(message).contains(everyOther(CASES.get(index), 0)));
    }

    @Test
    void theAdviceWorksInATask(@TempDir Path temporary) throws Exception {
        var work = new Workspace(temporary);
        List<String> followed =
                CASES.stream().flatMap(each -> everyOther(each, 1).stream()).toList();
        String calls = IntStream.range(0, followed.size())
                .mapToObj("System.out.println(Case%d.run());"::formatted)
                .collect(Collectors.joining());
        Path source = work.write(
                "Main.java",
                classes(followed) + "class Main { public static void main(String[] args) { Weft.run(scope -> { " + calls
                        + " }); } }");

        work.compile("classes", "-cp", Workspace.TEST_CLASS_PATH, source).output();

        assertThat(work.java("-cp", Workspace.path("classes", Workspace.TEST_CLASS_PATH), "Main")
                        .output())
                .isEqualTo("[2, 4]\n".repeat(followed.size()));
    }

    private static List<String> everyOther(Case each, int first) {
        return IntStream.range(0, each.advice().size() / 2)
                .mapToObj(i -> each.advice().get(2 * i + first))
                .toList();
    }

    private static String classes(List<String> members) {
        return IntStream.range(0, members.size())
                .mapToObj(i -> "class Case" + i + " extends Base { " + members.get(i) + " }\n")
                .collect(Collectors.joining("", BASE, ""));
    }
}
