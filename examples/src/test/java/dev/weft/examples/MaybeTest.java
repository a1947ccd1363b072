package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MaybeTest {
    @Test
    void isPresentOnlyIfEveryStepIs() {
        assertThat(Maybe.address(Map.of("host", "h", "port", "1"))).contains("h:1");
        assertThat(Maybe.address(Map.of("host", "h"))).isEmpty();
    }

    @Test
    void anEmptyStepSkipsTheRestButNotFinally() {
        List<String> log = new ArrayList<>();
        assertThat(Maybe.<Boolean>of(maybe -> {
                    try {
                        return log.add(maybe.get(Optional.<String>empty()));
                    } finally {
                        log.add("finally");
                    }
                }))
                .isEmpty();
        assertThat(log).containsExactly("finally");
    }

    @Test
    void aFailureIsNotTakenForEmptiness() {
        assertThatThrownBy(() -> Maybe.<Integer>of(maybe -> 1 / maybe.get(Optional.of(0))))
                .hasCauseInstanceOf(ArithmeticException.class);
    }

    @Test
    void refusesToWaitForAnythingElse() {
        assertThatIllegalStateException()
                .isThrownBy(() -> Maybe.<Object>of(maybe -> Weft.await(new CompletableFuture<>())));
    }
}
