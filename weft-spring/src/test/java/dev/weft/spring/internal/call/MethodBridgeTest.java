package dev.weft.spring.internal.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.Dispatchers;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Blocking
class MethodBridgeTest {
    static class Echo {
        private static final Duration BRIEF = Duration.ofMillis(1);

        @Suspends
        private static void pause(boolean waits) {
            if (waits) {
                Weft.sleep(BRIEF);
            }
        }

        @Suspends
        boolean aBoolean(boolean waits) {
            pause(waits);
            return true;
        }

        @Suspends
        byte aByte(boolean waits) {
            pause(waits);
            return -3;
        }

        @Suspends
        char aChar(boolean waits) {
            pause(waits);
            return 'x';
        }

        @Suspends
        short aShort(boolean waits) {
            pause(waits);
            return -300;
        }

        @Suspends
        int anInt(boolean waits) {
            pause(waits);
            return -70_000;
        }

        @Suspends
        long aLong(boolean waits) {
            pause(waits);
            return 1L << 40;
        }

        @Suspends
        float aFloat(boolean waits) {
            pause(waits);
            return -1.5f;
        }

        @Suspends
        double aDouble(boolean waits) {
            pause(waits);
            return 2.25;
        }

        @Suspends
        String aString(boolean waits) {
            pause(waits);
            return "text";
        }

        @Suspends
        void nothing(boolean waits) {
            pause(waits);
        }

        @Suspends
        static int shared(boolean waits) {
            pause(waits);
            return 7;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void givesEveryTypeOfResult(boolean waits) throws Throwable {
        List<Object> results = new ArrayList<>();
        // A wait that had to keep this dispatcher's thread would throw.
        try (Dispatchers.Single single = Dispatchers.single("bridge")) {
            for (String name : List.of(
                    "aBoolean",
                    "aByte",
                    "aChar",
                    "aShort",
                    "anInt",
                    "aLong",
                    "aFloat",
                    "aDouble",
                    "aString",
                    "nothing")) {
                results.add(Weft.call(single, () -> bridge(name).call(new Echo(), new Object[] {waits})));
            }
        }
        assertThat(results)
                .containsExactly(true, (byte) -3, 'x', (short) -300, -70_000, 1L << 40, -1.5f, 2.25, "text", null);
    }

    @Test
    void callsAStaticMethod() throws Throwable {
        Object result = Weft.call(() -> bridge("shared").call(new Echo(), new Object[] {true}));
        assertThat(result).isEqualTo(7);
    }

    private static MethodBridge bridge(String name) throws NoSuchMethodException {
        return new MethodBridge(Echo.class.getDeclaredMethod(name, boolean.class));
    }
}
