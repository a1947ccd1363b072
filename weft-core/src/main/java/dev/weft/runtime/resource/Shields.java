package dev.weft.runtime.resource;

import dev.weft.internal.job.Job;
import dev.weft.internal.job.Region;
import dev.weft.internal.job.ThreadState;
import dev.weft.runtime.PlainStrand;
import dev.weft.runtime.Strand;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The shield that the compiler puts around the code of each {@code SuspendingCloseable.close}. */
public final class Shields {
    private Shields() {}

    /** Returns what to give to {@link #exit}. Code that may not wait cannot be cancelled, and so gets no shield. */
    public static @Nullable Object enter(Strand strand) {
        boolean mayWait =
                strand instanceof PlainStrand ? !ThreadState.current().isNonBlocking() : strand instanceof Job;
        if (!mayWait) {
            return null;
        }
        Job job = Job.of(strand);
        Region shield = new Region(job, true);
        shield.enter(job);
        return shield;
    }

    public static void exit(@Nullable Object entered) {
        if (entered instanceof Region shield) {
            shield.exit(Objects.requireNonNull(shield.owner));
        }
    }
}
