package dev.weft.durable.runtime;

import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** Knows which methods a workflow calls, when that is a lambda or a method reference. Woven code says so as it makes one. */
public final class Workflows {
    /** A method of this name, in this class or in a supertype. */
    public record Target(Class<?> receiver, String method) {}

    private static final ClassValue<Set<Target>> TARGETS = new ClassValue<>() {
        @Override
        protected Set<Target> computeValue(Class<?> lambda) {
            return new CopyOnWriteArraySet<>();
        }
    };

    private Workflows() {}

    /** Records that lambdas of this one's class call a method. */
    public static void calls(Object lambda, Class<?> receiver, String method) {
        TARGETS.get(lambda.getClass()).add(new Target(receiver, method));
    }

    /** The methods that a workflow calls. One that is no lambda is entered through its own {@code run}. */
    public static Set<Target> targetsOf(Object workflow) {
        Set<Target> targets = TARGETS.get(workflow.getClass());
        return targets.isEmpty() ? Set.of(new Target(workflow.getClass(), "run")) : Set.copyOf(targets);
    }
}
