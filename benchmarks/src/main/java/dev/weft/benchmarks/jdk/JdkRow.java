package dev.weft.benchmarks.jdk;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.benchmarks.report.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;

/**
 * A row whose JVM has first run other functions and pipelines, both redirected and on the JDK's own code. Each benchmark
 * visits {@link #COUNT} elements, in one long list or in many short ones.
 */
@OperationsPerInvocation(JdkRow.COUNT)
public abstract class JdkRow extends Row {
    static final int COUNT = 10_000;
    static final int SHORT = 8;

    final List<List<String>> oneLongList = lists(COUNT);
    final List<List<String>> shortLists = lists(SHORT);
    long seen;

    private static List<List<String>> lists(int size) {
        List<List<String>> all = new ArrayList<>();
        for (int first = 0; first < COUNT; first += size) {
            all.add(IntStream.range(first, first + size)
                    .mapToObj(Integer::toString)
                    .collect(Collectors.toCollection(ArrayList::new)));
        }
        return all;
    }

    /** May wait, but never does for these words. */
    @Suspends
    static int weigh(String word) {
        if (word.isEmpty()) {
            Weft.yieldNow();
        }
        return word.length();
    }

    static int weighPlainly(String word) {
        if (word.isEmpty()) {
            Thread.yield();
        }
        return word.length();
    }

    @Setup
    @Blocking
    public void runOtherFunctions() {
        for (List<String> words : shortLists) {
            redirected(words);
            plain(words);
        }
    }

    @Suspends
    private void redirected(List<String> words) {
        words.forEach(JdkRow::weigh);
        words.forEach(word -> seen += weigh(word));
        words.forEach(word -> seen ^= weigh(word));
        seen += words.stream().map(JdkRow::weigh).filter(n -> n > 1).toList().size();
        seen += words.stream().filter(word -> weigh(word) < 3).map(String::trim).count();
        seen += words.stream()
                .map(String::strip)
                .mapToLong(JdkRow::weigh)
                .map(n -> n * n)
                .sum();
        seen += words.stream()
                .filter(word -> word.charAt(0) != '7')
                .mapToInt(JdkRow::weigh)
                .max()
                .orElse(0);
        seen += words.stream().skip(1).mapToInt(String::hashCode).anyMatch(n -> n == weigh("x")) ? 1 : 0;
        seen += IntStream.range(0, SHORT)
                .mapToObj(words::get)
                .map(JdkRow::weigh)
                .collect(Collectors.toSet())
                .size();
    }

    private void plain(List<String> words) {
        words.forEach(JdkRow::weighPlainly);
        words.forEach(word -> seen += weighPlainly(word));
        words.forEach(word -> seen ^= weighPlainly(word));
        seen += words.stream()
                .map(JdkRow::weighPlainly)
                .filter(n -> n > 1)
                .toList()
                .size();
        seen += words.stream()
                .filter(word -> weighPlainly(word) < 3)
                .map(String::trim)
                .count();
        seen += words.stream()
                .map(String::strip)
                .mapToLong(JdkRow::weighPlainly)
                .map(n -> n * n)
                .sum();
        seen += words.stream()
                .filter(word -> word.charAt(0) != '7')
                .mapToInt(JdkRow::weighPlainly)
                .max()
                .orElse(0);
        seen += words.stream().skip(1).mapToInt(String::hashCode).anyMatch(n -> n == weighPlainly("x")) ? 1 : 0;
        seen += IntStream.range(0, SHORT)
                .mapToObj(words::get)
                .map(JdkRow::weighPlainly)
                .collect(Collectors.toSet())
                .size();
    }
}
