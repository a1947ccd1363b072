package dev.weft.internal.env;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimerWheelTest {
    private record Entry(Timer timer, long due) {}

    @ParameterizedTest
    @ValueSource(ints = {4, 10, 20, 40})
    void firesWhatASortedListWould(int magnitude) {
        var random = new Random(magnitude);
        var wheel = new TimerWheel();
        List<Entry> model = new ArrayList<>();
        long now = 0;
        for (int step = 0; step < 20_000; step++) {
            long span = random.nextLong(1L << random.nextInt(magnitude + 1));
            int choice = random.nextInt(5);
            if (choice < 3) {
                var entry = new Entry(new Timer(() -> {}), now + span);
                wheel.add(entry.timer, entry.due);
                model.add(entry);
            } else if (choice == 3 && !model.isEmpty()) {
                Timer timer = model.remove(random.nextInt(model.size())).timer;
                assertThat(wheel.remove(timer)).isTrue();
                assertThat(wheel.remove(timer)).isFalse();
            } else {
                now += span;
                model.sort(Comparator.comparingLong(Entry::due));
                while (!model.isEmpty() && model.get(0).due <= now) {
                    assertThat(wheel.poll(now)).isSameAs(model.remove(0).timer);
                }
                assertThat(wheel.poll(now)).isNull();
                assertThat(wheel.nextEvent()).isBetween(now + 1, model.isEmpty() ? TimerWheel.NEVER : model.get(0).due);
            }
        }
    }
}
