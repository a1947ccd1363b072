package dev.weft.internal.generator;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.internal.util.Bodies;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Loops;
import dev.weft.runtime.Strand;
import dev.weft.runtime.port.Port;
import dev.weft.runtime.port.Ports;

/**
 * The stepper of a stackless generator of any element type.
 *
 * <p>A {@code yieldAll} of a generator that has not started, and that nothing else can reach, runs that one's body on the
 * yielding strand. Its elements then cost the same at any depth of nesting. All else is as if it had a strand of its own:
 * only its own {@code out} works meanwhile, and it fails and closes by the same rules.
 */
@Direct
public abstract class GeneratorStepper extends Stepper {
    private final boolean bodyIsLambda;

    /** Whether its frames may include those of another generator's body. */
    private boolean hasDelegated;

    protected GeneratorStepper(Port port, Object body) {
        this(port, body, Ports.claims(body));
    }

    private GeneratorStepper(Port port, Object body, boolean bodyIsLambda) {
        super(port, bodyIsLambda ? body : Bodies.requireWoven(body));
        this.bodyIsLambda = bodyIsLambda;
    }

    protected GeneratorStepper(GeneratorStepper original) {
        super(requireCopyable(original));
        bodyIsLambda = original.bodyIsLambda;
    }

    /** Whether a {@code yieldAll} can be copied must not depend on how it happens to run. */
    private static Stepper requireCopyable(GeneratorStepper original) {
        if (original.hasDelegated && original.state != RUNNING) {
            Frame outermost = null;
            for (Frame frame = original.top(); frame != null; frame = frame.caller()) {
                outermost = frame.code().owner() == GeneratorStepper.class ? frame : outermost;
            }
            if (outermost != null) {
                throw Loops.refusal(outermost);
            }
        }
        return original;
    }

    /** Calls a body as plain code does, with this stepper's port. */
    protected abstract void call(Object body) throws Exception;

    /** Starts the body, if it is a lambda that takes the strand from its port. The strand may then be unwinding. */
    protected final boolean startLambda(Strand strand) throws Exception {
        if (bodyIsLambda) {
            Ports.offer((Port) port, strand);
            call(takeBody());
        }
        return bodyIsLambda;
    }

    /** Whether {@link #yieldAll} may take over {@code inner}, for a call on {@code port} that {@code running} makes. */
    public static boolean canDelegate(Strand running, Port port, Stepper inner) {
        return running instanceof GeneratorStepper outer
                && outer.port == port
                && !outer.closing
                && inner instanceof GeneratorStepper delegate
                && delegate.bodyIsLambda
                && delegate.state == NEW
                && !delegate.traversed;
    }

    /** Runs the body of another generator, which is left as one that has ended. */
    @Suspends
    public static void yieldAll(Stepper inner) {
        Object own = ((GeneratorStepper) Strand.current()).lendStrandTo(inner);
        try {
            run((GeneratorStepper) inner);
        } catch (Throwable thrown) {
            ((Stepper) Strand.current()).throwUnlessAbsorbed(thrown);
        } finally {
            ((Stepper) Strand.current()).port = own;
        }
        if (((Stepper) Strand.current()).closing) {
            throw new Cancelled("Closed");
        }
    }

    /** Returns the port to take back afterwards. */
    private Object lendStrandTo(Stepper inner) {
        Object own = port;
        port = inner.port;
        Ports.nest((Port) port, (Port) own);
        hasDelegated = true;
        inner.traversed = true;
        inner.state = DONE;
        return own;
    }

    @Suspends
    @Frameless
    private static void run(GeneratorStepper inner) throws Exception {
        inner.startLambda(Strand.current());
    }
}
