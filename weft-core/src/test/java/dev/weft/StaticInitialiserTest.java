package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class StaticInitialiserTest {
    private static final class Direct {
        static final int VALUE = Weft.call(() -> 42);
    }

    private static final class ThroughAMethod {
        static final int VALUE = load();

        static int load() {
            return Weft.call(scope -> scope.async(() -> 42).await());
        }
    }

    private static final class Advised {
        static final int VALUE = Loader.load();
        static final int IN_PLACE = Weft.call(Runnable::run, () -> 1);

        static final class Loader {
            static int load() {
                return Weft.call(() -> 42);
            }
        }
    }

    @Test
    void waitingForItsOwnLambdaIsRefused() {
        assertThatThrownBy(() -> assertThat(Direct.VALUE).isZero())
                .cause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("Direct.<clinit>(StaticInitialiserTest.java:", "a nested class will do");
        assertThatThrownBy(() -> assertThat(ThroughAMethod.VALUE).isZero())
                .hasCauseInstanceOf(IllegalStateException.class);
    }

    @Test
    void theAdviceWorks() {
        assertThat(Advised.VALUE + Advised.IN_PLACE).isEqualTo(43);
    }
}
