package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs random pipelines and collection calls twice: unwoven, on the JDK's own code, and woven, in a generator, where a
 * yield from under any frame of the JDK's would throw. Results, side effects and exceptions must come in the same order.
 */
class RandomJdkCallsTest {
    private static final int CASES = 300;
    private static final String NEXT_CASE = "(?m)^(?=\\[(Collection|List|Map)<)";

    @Test
    void suspendingCallsDoWhatTheJdkDoes() {
        compare(0);
    }

    @Tag("stress")
    @ParameterizedTest
    @MethodSource("seeds")
    void manyMore(long seed) {
        compare(seed);
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 40));
    }

    private static void compare(long seed) {
        var subject = new Subject(RandomJdkCalls.generate(seed, CASES));
        List<String> expected = List.of(subject.expected().split(NEXT_CASE));
        List<String> actual = List.of(subject.plain().woven().run("Driver").split(NEXT_CASE));

        assertThat(subject.expected()).contains("pause", "ArithmeticException", "ConcurrentModificationException");
        assertThat(actual).hasSize(CASES);
        for (int i = 0; i < CASES; i++) {
            assertThat(actual.get(i)).isEqualTo(expected.get(i));
        }
    }
}
