package dev.weft.internal.generator;

import dev.weft.runtime.Frame;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes generators and coroutines apart for weft-durable's snapshots, and puts them together again.
 *
 * <p>The public classes keep their steppers to themselves. Each registers a way to reach its own as it is initialised,
 * which is before any instance of it can get here.
 */
public final class StepperStorage {
    /**
     * A generator or coroutine that is not running. The words for its kind and state go into snapshots.
     *
     * @param kind the simple name of its class
     * @param port its {@code out} or {@code self}
     * @param held the element that was yielded and not yet taken; of a primitive generator, its bits as a {@code Long}
     */
    public record Stack(
            String kind,
            String state,
            Object port,
            @Nullable Frame top,
            @Nullable Object held) {}

    private record Parts(Stepper stepper, boolean isGenerator, boolean isPrimitive, boolean hasSuccessor) {}

    private static final String SUSPENDED = "suspended";
    private static final String HOLDING = "holding";
    private static final String DONE = "done";

    private static final Map<Class<?>, Function<Object, Parts>> OPENERS = new ConcurrentHashMap<>();

    private StepperStorage() {}

    public static <G> void registerGenerator(Class<G> type, Function<G, Stepper> stepperOf, boolean isPrimitive) {
        OPENERS.put(type, generator -> new Parts(stepperOf.apply(type.cast(generator)), true, isPrimitive, false));
    }

    public static <C> void registerCoroutine(Class<C> type, Function<C, CoroutineState> stateOf) {
        OPENERS.put(type, coroutine -> {
            CoroutineState state = stateOf.apply(type.cast(coroutine));
            return new Parts(state.stepper, false, false, state.successor != null);
        });
    }

    /** Throws {@link IllegalArgumentException}, with the reason, if it is nothing that could be stored. */
    public static Stack inspect(Object coroutine) {
        Parts parts = open(coroutine);
        Stepper stepper = parts.stepper;
        require(!(stepper instanceof FiberStepper), "it is stackful, so its frames are on a thread");
        require(stepper.state != Stepper.NEW, "it has not started, so it is only a lambda. Run it to its first yield");
        require(stepper.state != Stepper.RUNNING, "it is running");
        require(stepper.state != Stepper.CLOSED_BY_LOOP, "a for-each loop took it from a call, and closed it");
        require(!parts.hasSuccessor, "it has a successor");
        String kind = coroutine.getClass().getSimpleName();
        return switch (stepper.state) {
            case Stepper.DONE -> new Stack(kind, DONE, stepper.port, null, null);
            case Stepper.HOLDING ->
                new Stack(kind, HOLDING, stepper.port, stepper.top(), stepper.held(parts.isPrimitive));
            default -> new Stack(kind, SUSPENDED, stepper.port, stepper.top(), null);
        };
    }

    /**
     * Gives a closed generator or coroutine the state and frames from a snapshot.
     *
     * @throws IllegalArgumentException if the parts do not belong together
     */
    public static void restore(Object closed, String state, @Nullable Frame top, @Nullable Object held) {
        Parts parts = open(closed);
        boolean holding = state.equals(HOLDING) && parts.isGenerator;
        boolean primitive = holding && parts.isPrimitive;
        require(top == null ? state.equals(DONE) : holding || state.equals(SUSPENDED), "its state is impossible");
        require(primitive ? held instanceof Long : holding || held == null, "it holds an impossible element");
        if (top != null) {
            parts.stepper.restore(
                    holding ? Stepper.HOLDING : Stepper.SUSPENDED,
                    top,
                    primitive ? null : held,
                    primitive && held instanceof Long bits ? bits : 0);
        }
    }

    private static Parts open(Object coroutine) {
        Function<Object, Parts> opener = OPENERS.get(coroutine.getClass());
        if (opener == null) {
            throw new IllegalArgumentException("a " + coroutine.getClass().getName() + " is no generator or coroutine");
        }
        return opener.apply(coroutine);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
