package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueensTest {
    @Test
    void findsTheKnownNumbersOfSolutions() {
        assertThat(IntStream.rangeClosed(1, 8).map(size -> Queens.solve(size).size()))
                .containsExactly(1, 0, 0, 2, 10, 4, 40, 92);
        assertThat(Queens.solve(4)).containsExactly(List.of(1, 3, 0, 2), List.of(2, 0, 3, 1));
    }
}
