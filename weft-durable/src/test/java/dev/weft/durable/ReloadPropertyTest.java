package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Generator;
import dev.weft.durable.RandomPrograms.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A program computes the same whether or not it leaves memory, or else its save is refused. */
class ReloadPropertyTest {
    @Test
    void aProgramThatIsReloadedAtEveryPointComputesTheSame() {
        compare(0, 300);
    }

    @Test
    @Tag("stress")
    void soDoManyMore() {
        compare(300, 30_000);
    }

    private static void compare(int firstSeed, int endSeed) {
        int reloaded = 0;
        int refused = 0;
        for (int seed = firstSeed; seed < endSeed; seed++) {
            List<Statement> program = RandomPrograms.generate(new Random(seed));
            List<String> inMemory = RandomPrograms.start(program).stream().toList();
            List<String> stored = new ArrayList<>();
            Generator<String> generator = RandomPrograms.start(program);
            while (generator.hasNext()) {
                stored.add(generator.next());
                byte[] bytes = saveUnlessRefused(generator);
                generator = bytes == null ? generator : RandomPrograms.SNAPSHOTS.load(bytes);
                reloaded += bytes == null ? 0 : 1;
                refused += bytes == null ? 1 : 0;
            }
            assertThat(stored).as("seed %d: %s", seed, program).isEqualTo(inMemory);
        }
        assertThat(refused).as("of %d saves", reloaded + refused).isBetween(1, reloaded / 5);
    }

    private static byte[] saveUnlessRefused(Generator<String> generator) {
        try {
            return RandomPrograms.SNAPSHOTS.save(generator);
        } catch (SnapshotException refusal) {
            return null;
        }
    }
}
