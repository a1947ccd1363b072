package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Scalars;
import dev.weft.durable.reflect.ExceptionFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the exceptions of one save apart, within a budget, so that no chain of them is too long to store. Stack traces may
 * fill an eighth of the snapshot's limit. When exceptions have filled a quarter, messages are cut short, nothing more that
 * is suppressed is kept, and a chain skips to its root cause.
 */
final class ExceptionWriter {
    private static final int SHORT_TEXT = 200;
    private static final int MAX_BYTES_PER_CHAR = 3;
    private static final int BYTES_PER_ELEMENT = 12;

    /** The most that an exception can take once the budget is spent, and so what each link to one reserves. */
    private static final int BYTES_PER_LINK = SHORT_TEXT * MAX_BYTES_PER_CHAR + 100;

    private static final int MAX_CHAIN = 10_000_000;

    private final Omissions omissions;
    private final long budget;
    private long spent;

    ExceptionWriter(Omissions omissions, int maxBytes) {
        this.omissions = omissions;
        this.budget = omissions.omitsExceptionDetails() ? 0 : maxBytes / 4;
    }

    Node splitCancellation(Throwable cancelled) {
        return new Node(ThrowableForm.CANCELLED_TYPE, List.of(), new ArrayList<>(suppressed(cancelled)));
    }

    Node split(ThrowableForm form, Throwable thrown) {
        List<@Nullable Object> items = new ArrayList<>();
        items.add(cut(ExceptionFactory.messageOf(thrown)));
        items.add(thrown.getCause() == null || reserveLink() ? thrown.getCause() : rootCause(thrown));
        items.add(suppressed(thrown));
        items.add(trace(form.traceOf(thrown)));
        items.addAll(ExceptionFactory.sqlPartsOf(thrown));
        for (Object value : form.fieldsOf(thrown)) {
            boolean omitted = value != null
                    && !Scalars.isScalar(value)
                    && !(value instanceof Enum && !omissions.omitsField(thrown, items.size(), value))
                    && (budget == 0 || omissions.omitsField(thrown, items.size(), value));
            items.add(omitted ? null : value instanceof String text ? cut(text) : value);
        }
        return form.nodeOf(items);
    }

    private @Nullable String cut(@Nullable String text) {
        if (text == null) {
            return null;
        }
        long room = Math.max(SHORT_TEXT, (budget - spent) / MAX_BYTES_PER_CHAR);
        spent += Math.min(text.length(), room) * MAX_BYTES_PER_CHAR;
        return text.length() <= room ? text : text.substring(0, (int) room - 3) + "...";
    }

    private boolean reserveLink() {
        boolean fits = spent + BYTES_PER_LINK <= budget;
        spent += fits ? BYTES_PER_LINK : 0;
        return fits;
    }

    private List<Throwable> suppressed(Throwable thrown) {
        return Stream.of(thrown.getSuppressed())
                .takeWhile(each -> reserveLink())
                .toList();
    }

    /** Null if the causes never end. */
    private static @Nullable Throwable rootCause(Throwable thrown) {
        Throwable root = thrown;
        for (int depth = 0; depth < MAX_CHAIN && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        return root.getCause() == null ? root : null;
    }

    private List<@Nullable Object> trace(List<StackTraceElement> elements) {
        List<@Nullable Object> flat = new ArrayList<>();
        for (StackTraceElement at : elements) {
            int size = at.getClassName().length()
                    + at.getMethodName().length()
                    + BYTES_PER_ELEMENT
                    + Objects.toString(at.getFileName(), "").length();
            if (spent + size > budget / 2 && !ThrowableForm.isLostClass(at)) {
                break;
            }
            spent += size;
            Collections.addAll(flat, at.getClassName(), at.getMethodName(), at.getFileName(), at.getLineNumber());
        }
        return flat;
    }
}
