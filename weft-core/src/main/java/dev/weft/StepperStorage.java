package dev.weft;

import dev.weft.internal.Storage;
import dev.weft.runtime.Frame;
import org.jspecify.annotations.Nullable;

/** Takes generators and coroutines apart for snapshots, and puts them together again. */
final class StepperStorage implements Storage {
    private static final String SUSPENDED = "suspended";
    private static final String HOLDING = "holding";
    private static final String DONE = "done";

    @Override
    public Stack inspect(Object coroutine) {
        Stepper stepper = stepperOf(coroutine);
        require(!(stepper instanceof FiberDriver), "it is stackful, so its frames are on a thread");
        require(stepper.state != Stepper.NEW, "it has not started, so it is only a lambda. Run it to its first yield");
        require(stepper.state != Stepper.RUNNING, "it is running");
        require(!(coroutine instanceof Coroutine<?, ?> first && first.successor != null), "it has a successor");
        String kind = coroutine.getClass().getSimpleName();
        return switch (stepper.state) {
            case Stepper.DONE -> new Stack(kind, DONE, stepper.port, null, null);
            case Stepper.HOLDING ->
                new Stack(kind, HOLDING, stepper.port, stepper.top(), stepper.held(!(coroutine instanceof Generator)));
            default -> new Stack(kind, SUSPENDED, stepper.port, stepper.top(), null);
        };
    }

    @Override
    public Object create(String kind) {
        Object created = switch (kind) {
            case "Generator" -> Generator.of(out -> {});
            case "IntGenerator" -> IntGenerator.of(out -> {});
            case "LongGenerator" -> LongGenerator.of(out -> {});
            case "DoubleGenerator" -> DoubleGenerator.of(out -> {});
            case "Coroutine" -> Coroutine.of((self, first) -> first);
            default -> throw new IllegalArgumentException("it holds a " + kind + ", not a generator or coroutine");
        };
        stepperOf(created).close();
        return created;
    }

    @Override
    public void restore(Object created, String state, @Nullable Frame top, @Nullable Object held) {
        boolean holding = state.equals(HOLDING) && !(created instanceof Coroutine);
        boolean primitive = holding && !(created instanceof Generator);
        require(top == null ? state.equals(DONE) : holding || state.equals(SUSPENDED), "its state is impossible");
        require(primitive ? held instanceof Long : holding || held == null, "it holds an impossible element");
        if (top != null) {
            stepperOf(created)
                    .restore(
                            holding ? Stepper.HOLDING : Stepper.SUSPENDED,
                            top,
                            primitive ? null : held,
                            primitive && held instanceof Long bits ? bits : 0);
        }
    }

    private static Stepper stepperOf(Object coroutine) {
        if (coroutine instanceof Generator<?> generator) {
            return generator.stepper;
        } else if (coroutine instanceof IntGenerator generator) {
            return generator.stepper;
        } else if (coroutine instanceof LongGenerator generator) {
            return generator.stepper;
        } else if (coroutine instanceof DoubleGenerator generator) {
            return generator.stepper;
        }
        require(
                coroutine instanceof Coroutine,
                "a " + coroutine.getClass().getName() + " is no generator or coroutine");
        return ((Coroutine<?, ?>) coroutine).driver;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    @Override
    public Error cancelled() {
        return new Cancelled();
    }
}
