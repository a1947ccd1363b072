package dev.weft.compiler.model;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the source of a {@code @Durable} method says and its class file may not.
 *
 * @param name the name under which its frames are stored
 * @param version the version that its annotation gives
 * @param calls its suspending calls, in the order that javac generates them
 */
public record DurableMethod(String name, int version, List<Call> calls) {
    public static final String ANNOTATION = "dev.weft.durable.Durable";
    public static final String RUN = "dev.weft.durable.Run";
    public static final int UNKNOWN_SLOT = -1;

    private static final Set<String> REPEATED =
            Set.of("step", "stepDo", "stepAll", "awaitSignal", "join", "joinAll", "select");

    /** Whether a run resumes by making this call again, and so is stored as it was before the call's arguments. */
    public static boolean isRepeated(String owner, String method) {
        return owner.equals(RUN) && REPEATED.contains(method);
    }

    /**
     * One suspending call.
     *
     * @param literal its first argument, if that is a constant string
     * @param result the descriptor of its type, with type arguments filled in
     * @param scopeBefore the variables in scope before its arguments, which may declare more
     * @param scope the variables in scope, oldest first
     */
    public record Call(
            String label,
            String method,
            @Nullable String literal,
            String result,
            List<Variable> scopeBefore,
            List<Variable> scope) {}

    /**
     * A variable that has been given a value on some path to a call.
     *
     * @param type its type as snapshots spell it
     * @param slot where javac is expected to put it
     * @param certain whether it has a value on every path
     * @param loop for the variable of a for-each, what that runs over
     */
    public record Variable(
            String name,
            String type,
            String descriptor,
            int slot,
            boolean certain,
            @Nullable Loop loop) {}

    /** The source of a for-each. It is an array if the descriptor says so, and otherwise an {@code Iterable}. */
    public record Loop(String type, String descriptor) {}
}
