import static probe.Probe.*;

import dev.weft.Suspends;
import java.io.IOException;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
import probe.Probe;

/** The ways in which a function can be written and placed. RandomJdkCallsTest covers what the calls do. */
public class JdkLambdas {
    interface Loader {
        @Suspends String load(int key);

        @Suspends default List<String> loadAll(List<Integer> keys) { return keys.stream().map(this::load).toList(); }
    }

    static class Bag implements Iterable<String> {
        public Iterator<String> iterator() { return List.of("p", "q").iterator(); }

        @Suspends void visit() { forEach(Probe::str); }
    }

    record Pair(Object left, Object right) {}

    private final long base = 1L << 40;

    @Suspends private long add(long n) { return l(base + n); }

    @Suspends void captures(double scale, List<Integer> numbers) {
        numbers.forEach(n -> log(d(scale * n), add(n)));
        log(numbers.stream().mapToLong(this::add).sum(), numbers.stream().map(this::add).toList());
    }

    @Suspends static void spread(Object... values) { pause(values.length); }

    @Suspends static void references(List<Integer> numbers) {
        numbers.forEach(Probe::i);
        numbers.forEach(Probe::pause);
        numbers.forEach(JdkLambdas::spread);
        log(numbers.stream().mapToDouble(Probe::i).boxed().map(Probe::o).map(String::valueOf).map(StringBuilder::new).toList());
        Loader loader = key -> str("v" + key);
        log(loader.loadAll(numbers), new HashMap<Integer, String>().computeIfAbsent(4, loader::load));
        log(Stream.of(loader).map(each -> each.load(1)).findFirst());
        new Bag().visit();
        numbers.forEach(((Consumer<Integer>) (n -> i(n))));
    }

    @Suspends static void operands(List<Integer> numbers, boolean flag) {
        Predicate<Integer> odd = n -> n % 2 == 1;
        log(7L, new Pair(i(1), numbers.stream().filter(flag ? odd : n -> true).limit(flag ? i(2) : 1).map(Probe::i).toList()));
        log(numbers.stream().map(Probe::i).skip(switch (numbers.size()) { case 0 -> 0; default -> { int n = 1; yield n; } }).count());
        BinaryOperator<Integer> sum = Integer::sum;
        log(numbers.stream().map(Probe::i).reduce(0, sum, sum), numbers.stream().reduce(0, (a, b) -> i(a + b), flag ? sum : Math::max));
        Predicate<Integer> assigned;
        int[] counts = {0};
        log(numbers.stream().filter(assigned = n -> n > 1).limit(++counts[0]).map(Probe::i).toList(), assigned.test(2));
        try {
            numbers.stream().filter(flag ? null : odd).limit(i(3)).forEach(Probe::i);
        } catch (NullPointerException e) {
            log("refused at once");
        }
    }

    @Suspends static void nesting(Map<String, List<Integer>> groups) {
        groups.forEach((name, members) -> members.forEach(n -> Optional.of(n).ifPresent(Probe::i)));
        log(groups.values().stream().flatMap(members -> members.stream().map(Probe::i)).limit(2).toList());
        log(groups.values().stream().flatMap(List::stream).map(Probe::i).toList());
        // Without line numbers javac gives these equal lambdas one body, which only some uses may change.
        log(groups.values().stream().flatMap(members -> members.stream().skip(1)).toList());
        log(groups.values().stream().flatMap(members -> members.stream().skip(1)).map(Probe::i).toList());
        log(groups.values().stream().flatMap(members -> members.stream().skip(1)).map(Probe::i).toList());
        log(Stream.of(1).flatMap(n -> Stream.iterate(n, k -> k + 1)).filter(k -> i(k) > 2).findFirst());
        log("ab".chars().map(Probe::i).sum());
    }

    @Suspends static void optionals(Optional<String> text, OptionalInt small, OptionalLong large, OptionalDouble real) {
        Runnable none = null;
        log(text.filter(s -> z(true)), text.filter(s -> z(false)), text.map(Probe::str), text.map(s -> o(null)));
        log(text.flatMap(s -> o(Optional.of(1))), text.or(() -> o(Optional.of("or"))), text.orElseGet(() -> str("else")));
        log(small.orElseGet(() -> i(-1)), large.orElseGet(() -> l(-1L << 40)), real.orElseGet(() -> d(-0.0)));
        small.ifPresent(Probe::i);
        large.ifPresentOrElse(Probe::l, () -> pause("no long"));
        real.ifPresentOrElse(Probe::d, () -> log("no double"));
        try {
            text.ifPresentOrElse(Probe::str, none);
            log(text.flatMap(s -> Probe.<Optional<String>>o(null)));
        } catch (NullPointerException e) {
            log("null");
        }
        try {
            log(text.orElseThrow(() -> new IOException(str("checked"))));
            log(small.orElseThrow(() -> o(new IOException())), large.orElseThrow(() -> o(new IOException())));
            log(real.orElseThrow(() -> o(new IOException())));
        } catch (IOException e) {
            log(e);
        }
    }

    @SuppressWarnings("unchecked")
    @Suspends static <E extends Exception> void sneak(Exception failure) throws E { fail((E) failure); }

    @Suspends static void exceptions(List<Integer> numbers) {
        try {
            Stream.of(1).flatMap(n -> numbers.stream().onClose(() -> { throw new IllegalStateException("close"); }))
                    .forEach(n -> JdkLambdas.<RuntimeException>sneak(new IOException("undeclared")));
        } catch (Exception e) {
            log(e, e.getSuppressed());
        }
        numbers.forEach(n -> {
            try {
                fail(new IOException("caught inside " + n));
            } catch (IOException e) {
                log(e);
            }
        });
    }

    @Suspends public static void run() {
        List<Integer> numbers = new ArrayList<>(List.of(1, 2, 3));
        new JdkLambdas().captures(0.5, numbers);
        references(numbers);
        operands(numbers, true);
        operands(numbers, false);
        nesting(new TreeMap<>(Map.of("a", numbers, "b", List.of(4, 5))));
        optionals(Optional.of("x"), OptionalInt.of(-7), OptionalLong.of(1L << 50), OptionalDouble.of(2.5));
        optionals(Optional.empty(), OptionalInt.empty(), OptionalLong.empty(), OptionalDouble.empty());
        exceptions(numbers);
    }
}
