package dev.weft.durable.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.durable.store.States.Chain;
import dev.weft.durable.store.States.Plan;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DeltaTest {
    private final Random random = new Random(1);

    /** Bytes from an alphabet of the given size. A small one repeats, which is hard on the index. */
    private byte[] bytes(int length, int alphabet) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) random.nextInt(alphabet);
        }
        return bytes;
    }

    private static byte[] splice(byte[] old, int at, int removed, byte[] inserted) {
        return ByteBuffer.allocate(old.length - removed + inserted.length)
                .put(old, 0, at)
                .put(inserted)
                .put(old, at + removed, old.length - at - removed)
                .array();
    }

    @Test
    void aSeriesOfRandomEditsComesBackExactly() {
        for (int round = 0; round < 200; round++) {
            int alphabet = List.of(1, 2, 256).get(round % 3);
            byte[] original = bytes(random.nextInt(3_000), alphabet);
            byte[] current = original;
            List<byte[]> deltas = new ArrayList<>();
            for (int edit = 0; edit < 10; edit++) {
                byte[] next = current;
                for (int splices = random.nextInt(4); splices > 0; splices--) {
                    int at = random.nextInt(next.length + 1);
                    byte[] inserted = random.nextBoolean()
                            ? bytes(random.nextInt(200), alphabet)
                            : Arrays.copyOfRange(next, at / 2, at);
                    next = splice(next, at, random.nextInt(next.length - at + 1) / 2, inserted);
                }
                deltas.add(Delta.between(current, next, Long.MAX_VALUE));
                current = next;
                assertThat(Arrays.equals(Delta.apply(original, deltas), current))
                        .isTrue();
            }
        }
    }

    @Test
    void aDeltaHoldsLittleMoreThanWhatChanged() {
        for (int alphabet : new int[] {1, 256}) {
            byte[] old = bytes(500_000, alphabet);
            byte[] next = splice(
                    splice(splice(old, 400_000, 9, bytes(30_000, 256)), 200_000, 777, bytes(5, 256)),
                    3,
                    1,
                    bytes(2, 256));
            assertThat(Delta.between(old, next, Long.MAX_VALUE).length).isBetween(30_000, 30_200);
            assertThat(Delta.between(old, next, 29_000)).isNull();
        }
    }

    @Test
    void aDamagedDeltaGivesNoBytes() {
        byte[] old = bytes(1_000, 256);
        byte[] delta = Delta.between(old, splice(old, 500, 0, bytes(9, 256)), Long.MAX_VALUE);
        assertThat(Delta.apply(old, List.of(Arrays.copyOf(delta, delta.length - 1))))
                .isEmpty();
        assertThat(Delta.apply(Arrays.copyOf(old, 600), List.of(delta))).isEmpty();
    }

    @Test
    void aChainStaysWithinTwiceItsState() {
        Chain chain = new Chain(new byte[0], 0, 0);
        byte[] state = bytes(40_000, 256);
        long written = 0;
        for (int i = 0; i < 600; i++) {
            int changed = i < 300 ? 10 : 1_000;
            state = splice(state, random.nextInt(30_000), changed, bytes(changed, 256));
            Plan plan = chain.plan(state);
            written += plan.write().bytes().length;
            chain = plan.after();
            assertThat(chain.bytes()).isLessThanOrEqualTo(80_000);
            assertThat(chain.parts()).isLessThanOrEqualTo(256);
        }
        assertThat(written).isLessThan(800_000);
    }
}
