package dev.weft.internal.job;

import dev.weft.internal.local.TaskThreadLocals;
import org.jspecify.annotations.Nullable;

/** The fields that few jobs need. They are kept apart, so that the other jobs stay small and test for them all at once. */
final class JobExtras {
    /** Why the dispatcher refused the job, until a waiting operation outside any shield has thrown it. */
    @Nullable
    Throwable rejection;

    /** The JDK lock that the job took last, of those that it holds. */
    @Nullable
    HeldLock locks;

    @Nullable
    TaskThreadLocals threadLocals;
}
