package dev.weft.integration;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/** A random program leaves the same trace whether or not it suspends. */
class RandomProgramTest {
    @Property(tries = 20, seed = "1", shrinking = ShrinkingMode.OFF)
    void suspendingChangesNothing(@ForAll long seed) {
        check(seed);
    }

    @Tag("stress")
    @Property(tries = 1000, seed = "2", shrinking = ShrinkingMode.OFF)
    void suspendingChangesNothingInManyMore(@ForAll long seed) {
        check(seed);
    }

    private static void check(long seed) {
        String source = RandomProgram.source(seed);
        try {
            var subject = new Subject(source);
            subject.assertSameTraceSuspending(subject.plain().woven());
            subject.assertSameTraceSuspending(Javac.withPlugin(subject.sources()));
            subject.assertSameTraceUnderStress();
        } catch (AssertionError | RuntimeException | LinkageError e) {
            throw new AssertionError("This program fails:\n" + source, e);
        }
    }
}
