package dev.weft.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Suspends;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ValuesTest {
    private static final class Paused extends Strand {
        @Root
        @Override
        protected Object start() {
            return everyType(true, (byte) -2, 'c', (short) -4, -5, -6L << 40, -7.5f, -8.25, "nine");
        }
    }

    @Suspends
    @Frameless
    private static void pause() {
        Strand.current().unwinding = true;
    }

    @Suspends
    private static List<Object> everyType(
            boolean z, byte b, char c, short s, int i, long l, float f, double d, String text) {
        pause();
        return List.of(z, b, c, s, i, l, f, d, text);
    }

    @Test
    void aFrameThatIsRebuiltFromItsValuesGoesOnAsTheOriginalDoes() {
        Paused original = new Paused();
        assertThat(original.begin()).isFalse();
        Frame frame = original.top();
        Frame rebuilt = Values.blank(frame.code(), Values.roomFor(frame.code()), frame.point, null);
        List<Object> read = new ArrayList<>();
        for (Point.Value value : frame.code().point(frame.point).values()) {
            read.add(Values.get(frame, value));
            Values.set(rebuilt, value, Values.get(frame, value));
        }
        Paused other = new Paused();
        other.adopt(rebuilt);
        assertThat(original.proceed() && other.proceed()).isTrue();
        assertThat(read).hasSize(9).isEqualTo(original.takeObject()).isEqualTo(other.takeObject());
    }
}
