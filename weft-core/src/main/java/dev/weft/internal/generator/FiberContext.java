package dev.weft.internal.generator;

import dev.weft.internal.env.Environment;
import dev.weft.internal.job.Bindings;
import dev.weft.internal.job.ThreadState;
import org.jspecify.annotations.Nullable;

/** The part of a resumer's {@link ThreadState} that a fiber takes on. It belongs to whichever holds the {@link FiberSwitch}. */
final class FiberContext {
    private Environment environment = Environment.REAL;
    private @Nullable Bindings bindings;
    private boolean nonBlocking;
    private boolean changed;

    /** The bindings that the fiber last took on. While it has others, its body is inside {@code CoroutineLocal.with}. */
    private @Nullable Bindings accepted;

    /** Runs on the resumer's thread. As a rule it only reads, so both cores keep this object in their caches. */
    void bequeath() {
        ThreadState resumer = ThreadState.current();
        Environment resumers = Environment.current();
        if (resumers != environment || resumer.bindings() != bindings || resumer.isNonBlocking() != nonBlocking) {
            environment = resumers;
            bindings = resumer.bindings();
            nonBlocking = resumer.isNonBlocking();
            changed = true;
        }
    }

    /** Runs on the fiber's thread. */
    void accept() {
        if (changed) {
            ThreadState fiber = ThreadState.current();
            Environment.enter(environment);
            fiber.marked = nonBlocking;
            if (fiber.bindings() == accepted) {
                changed = false;
                accepted = bindings;
                fiber.switchTo(bindings);
            }
        }
    }
}
