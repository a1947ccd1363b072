package dev.weft.control;

import dev.weft.runtime.Copies;
import dev.weft.runtime.Frame;
import dev.weft.runtime.PlainStrand;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * The strand of one {@code reset} or one {@code resume}. Each operator suspends it with a request, which the loop here
 * serves once the frames are all on the heap.
 */
final class Segment<R extends @Nullable Object> extends Strand {
    private enum Request {
        SHIFT,
        CAPTURE,
        JUMP
    }

    private final Prompt<R> prompt;
    private Request request = Request.SHIFT;

    /** If set, {@code value} holds a handler for it; otherwise {@link #start} finds the body there. */
    private @Nullable Continuation<?, R> captured;

    private @Nullable Frame destination;

    Segment(Prompt<R> prompt) {
        this.prompt = prompt;
    }

    /** Checks that the running strand is delimited by {@code prompt}, and returns it. */
    static Segment<?> running(Strand strand, Prompt<?> prompt) {
        if (strand instanceof Segment<?> segment && segment.prompt == prompt) {
            return segment;
        }
        String obstacle = strand instanceof PlainStrand plain
                ? plain.caller() + " is a plain frame. " + plain.remedy()
                : "this code runs under another reset, or in a generator, coroutine or task of its own";
        throw new IllegalStateException("Cannot reach the reset that this prompt belongs to: " + obstacle);
    }

    void shift(Prompt.Handler<?, ?> handler) {
        suspend(Request.SHIFT, handler);
    }

    void capture() {
        suspend(Request.CAPTURE, null);
    }

    void jump(@Nullable Frame frames, @Nullable Object result) {
        destination = Copies.toRun(frames);
        suspend(Request.JUMP, result);
    }

    private void suspend(Request wanted, @Nullable Object operand) {
        request = wanted;
        value = operand;
        unwinding = true;
    }

    R run(Control.Body<R> body) {
        value = body;
        return finish(begin());
    }

    R resume(@Nullable Frame frames, @Nullable Object result, @Nullable Throwable thrown) {
        adopt(Copies.toRun(frames));
        value = result;
        failure = thrown;
        return finish(proceed());
    }

    @SuppressWarnings({"unchecked", "NullAway"})
    private R finish(boolean endedAtOnce) {
        for (boolean ended = endedAtOnce; !ended; ) {
            ended = serve();
        }
        if (failure == null || failure instanceof RuntimeException || failure instanceof Error) {
            return (R) takeObject();
        }
        throw new CompletionException(failure);
    }

    private boolean serve() {
        return switch (request) {
            case SHIFT -> {
                captured = new Continuation<>(prompt, top());
                adopt(null);
                yield begin();
            }
            case CAPTURE -> {
                Frame callCC = Objects.requireNonNull(top());
                value = new Jump<>(prompt, Copies.toKeep(callCC.caller()));
                yield proceed();
            }
            case JUMP -> {
                adopt(destination);
                destination = null;
                yield proceed();
            }
        };
    }

    @Root
    @Override
    @SuppressWarnings("unchecked")
    protected @Nullable Object start() throws Exception {
        Object code = Objects.requireNonNull(takeObject());
        Continuation<Object, R> k = (Continuation<Object, R>) captured;
        if (k == null) {
            return ((Control.Body<R>) code).run(prompt);
        }
        captured = null;
        return ((Prompt.Handler<Object, R>) code).handle(k);
    }
}
