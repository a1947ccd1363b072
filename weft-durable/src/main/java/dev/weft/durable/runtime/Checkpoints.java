package dev.weft.durable.runtime;

import dev.weft.runtime.Strand;

/**
 * The suspension that the compiler adds before a step. A step's body is a lambda and cannot be stored, so the run is
 * stored just before the lambda is made, and makes it again when it resumes.
 */
public final class Checkpoints {
    /** A strand that stops at checkpoints. Any other goes on to the call, which then says what is wrong. */
    public interface Taker {}

    private Checkpoints() {}

    public static void reach(Strand strand) {
        strand.unwinding = strand instanceof Taker;
    }
}
