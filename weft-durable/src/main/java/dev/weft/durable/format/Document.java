package dev.weft.durable.format;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a snapshot; docs/snapshot-format.md is the specification. A value is null, a boxed primitive, a
 * string, a {@link Raw} or a {@link Ref}.
 *
 * @param kind what was saved, such as {@code Generator}
 * @param state where that is in its life, in its kind's own words
 * @param value what it holds besides its frames, such as an element that was yielded and not yet taken
 * @param frames innermost first
 */
public record Document(String kind, String state, @Nullable Object value, List<Frame> frames, List<Node> objects) {
    /**
     * One suspended method.
     *
     * @param callee the call that it is suspended in, such as {@code Run.sleep}
     * @param line for people only
     */
    public record Frame(String method, String label, String callee, int line, List<Local> locals) {
        public String place() {
            return method + " at \"" + label + "\"";
        }
    }

    /** A variable, with its declared type. */
    public record Local(String name, String type, @Nullable Object value) {}
}
