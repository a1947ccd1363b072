package dev.weft.internal.generator;

import dev.weft.internal.env.Environment;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.local.Bindings;
import org.jspecify.annotations.Nullable;

/**
 * Copies the resumer's environment, coroutine-locals and ban on blocking to the fiber's thread for one turn. Only the
 * side that is running may touch it.
 */
final class FiberContext {
    private Environment environment = Environment.REAL;
    private @Nullable Bindings bindings;
    private boolean nonBlocking;
    private boolean changed;

    /** The bindings that the fiber last took on. While it has others, its body is inside {@code CoroutineLocal.with}. */
    private @Nullable Bindings accepted;

    /**
     * Records the resumer's state, on the resumer's thread. It writes only when something has changed, so that both
     * cores can keep this object in their caches.
     */
    void capture() {
        ThreadState resumer = ThreadState.current();
        Environment resumers = Environment.current();
        boolean forbidden = resumer.forbidsFibersToWait();
        Bindings inherited = Bindings.copy(resumer.bindings(), true);
        if (resumers != environment || inherited != bindings || forbidden != nonBlocking) {
            environment = resumers;
            bindings = inherited;
            nonBlocking = forbidden;
            changed = true;
        }
    }

    /** Applies the recorded state, on the fiber's thread. */
    void apply() {
        if (changed) {
            ThreadState fiber = ThreadState.current();
            Environment.enter(environment);
            fiber.marked = nonBlocking;
            if (fiber.bindings() == accepted) {
                changed = false;
                // The fiber goes on in this thread, so what it has open here must not leave with the old bindings.
                if (!Bindings.haveSameMirrors(accepted, bindings)) {
                    Bindings.abandon(accepted);
                }
                accepted = bindings;
                fiber.switchTo(bindings);
            }
        }
    }
}
