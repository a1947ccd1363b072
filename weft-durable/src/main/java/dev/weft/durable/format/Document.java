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
 * @param progress null in format 1, which did not record it
 */
public record Document(
        String kind,
        String state,
        @Nullable Object value,
        List<Frame> frames,
        Table objects,
        @Nullable Progress progress) {
    /**
     * One suspended method.
     *
     * @param callee the call that it is suspended in, such as {@code Run.sleep}
     * @param line for people only
     * @param version that of the method's {@code @Durable}
     * @param subject the name of the step or signal, if the source gives it as a constant; otherwise empty
     */
    public record Frame(
            String method, String label, String callee, int line, List<Local> locals, int version, String subject) {
        public String place() {
            return method + " at \"" + label + "\"";
        }
    }

    /** A variable, with its declared type. It is {@code live} if the code that stored it would still have read it. */
    public record Local(String name, String type, @Nullable Object value, boolean live) {}

    /** The labels of the calls that lie behind a stack and ahead of it. One that several calls have is repeated. */
    public record Progress(List<String> passed, List<String> ahead) {
        public static final Progress NONE = new Progress(List.of(), List.of());
    }
}
