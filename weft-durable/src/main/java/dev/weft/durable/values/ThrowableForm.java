package dev.weft.durable.values;

import dev.weft.Cancelled;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import java.lang.reflect.Constructor;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An exception: its message, cause, suppressed exceptions and stack trace, then its own fields. A handler cannot know
 * every class that it may catch, so this form also stands in for subclasses that have none, naming them in the message.
 */
final class ThrowableForm implements Form {
    static final String PREFIX = "throwable ";

    /** A cancellation has nothing of its own but the exceptions that were suppressed on it. */
    static final Form CANCELLED = Form.<Throwable>built(
            Keys.NONE, cancelled -> Node.of("Cancelled", (Object[]) cancelled.getSuppressed()), parts -> {
                Throwable cancelled = new Cancelled();
                parts.items().forEach(suppressed -> cancelled.addSuppressed((Throwable) suppressed));
                return cancelled;
            });

    private static final List<String> INHERITED =
            List.of("(message)", "(cause)", "(suppressed)", "(trace)", "(state)", "(code)");
    private static final int MESSAGE = 0;
    private static final int CAUSE = 1;
    private static final int SUPPRESSED = 2;
    private static final int TRACE = 3;
    private static final int STATE = 4;
    private static final int CODE = 5;
    private static final int PER_ELEMENT = 4;

    private final Class<?> type;
    private final boolean sql;
    private final List<Node.Field> inherited;
    private final Fields fields;

    ThrowableForm(Class<?> type, Catalog catalog) {
        this.type = type;
        this.sql = SQLException.class.isAssignableFrom(type);
        this.inherited = INHERITED.stream()
                .limit(sql ? INHERITED.size() : STATE)
                .map(name -> new Node.Field(name, ""))
                .toList();
        this.fields = new Fields(type, catalog);
    }

    @Override
    public Node split(Object value) {
        Throwable thrown = (Throwable) value;
        String message = thrown.getClass() == type ? thrown.getMessage() : thrown.toString();
        List<@Nullable Object> trace = new ArrayList<>();
        for (StackTraceElement at : thrown.getStackTrace()) {
            trace.addAll(Arrays.<@Nullable Object>asList(
                    at.getClassName(), at.getMethodName(), at.getFileName(), at.getLineNumber()));
        }
        Node own = fields.split(PREFIX + type.getName(), thrown);
        List<@Nullable Object> items = new ArrayList<>(
                Arrays.<@Nullable Object>asList(message, thrown.getCause(), List.of(thrown.getSuppressed()), trace));
        items.addAll(sqlParts(thrown));
        items.addAll(own.items());
        Node parts = new Node(
                own.type(),
                Stream.concat(inherited.stream(), own.fields().stream()).toList(),
                items);
        Throwable trial = create(parts);
        if (!Objects.equals(trial.getMessage(), message) || !sqlParts(trial).equals(sqlParts(thrown))) {
            throw new Refusal("the constructor of " + type.getName() + " changes the message"
                    + (sql ? ", state or code" : "") + ". Give it a codec");
        }
        return parts;
    }

    private static List<@Nullable Object> sqlParts(Throwable thrown) {
        return thrown instanceof SQLException failure
                ? Arrays.<@Nullable Object>asList(failure.getSQLState(), failure.getErrorCode())
                : List.of();
    }

    @Override
    public Throwable create(Node parts) {
        List<@Nullable Object> items = parts.items();
        Throwable cause = (Throwable) items.get(CAUSE);
        Throwable thrown = sql ? constructWithState(items) : null;
        if (thrown == null) {
            thrown = construct((String) items.get(MESSAGE), cause);
        }
        if (cause != null && thrown.getCause() == null) {
            thrown.initCause(cause);
        }
        for (Object suppressed : parts.item(SUPPRESSED, List.class)) {
            thrown.addSuppressed((Throwable) suppressed);
        }
        List<?> flat = parts.item(TRACE, List.class);
        StackTraceElement[] trace = new StackTraceElement[flat.size() / PER_ELEMENT];
        for (int i = 0; i < trace.length; i++) {
            List<?> each = flat.subList(i * PER_ELEMENT, (i + 1) * PER_ELEMENT);
            trace[i] = new StackTraceElement(
                    (String) each.get(0), (String) each.get(1), (String) each.get(2), (Integer) each.get(3));
        }
        thrown.setStackTrace(trace);
        int first = inherited.size();
        fields.set(
                thrown,
                new Node(
                        parts.type(), parts.fields().subList(first, items.size()), items.subList(first, items.size())));
        return thrown;
    }

    /** Null if the class lacks the constructor that {@link SQLException} has for it. */
    private @Nullable Throwable constructWithState(List<@Nullable Object> items) {
        Class<?>[] wanted = {String.class, String.class, int.class};
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (Arrays.equals(constructor.getParameterTypes(), wanted) && constructor.trySetAccessible()) {
                return (Throwable) Fields.reflect(
                        type, () -> constructor.newInstance(items.get(MESSAGE), items.get(STATE), items.get(CODE)));
            }
        }
        return null;
    }

    private Throwable construct(@Nullable String message, @Nullable Throwable cause) {
        Class<?> causeType = cause == null ? Throwable.class : cause.getClass();
        Constructor<?> best = null;
        for (Constructor<?> candidate : type.getDeclaredConstructors()) {
            Class<?>[] parameters = candidate.getParameterTypes();
            boolean fits = parameters.length <= 2
                    && (parameters.length < 1 || parameters[0] == String.class)
                    && (parameters.length < 2
                            || (Throwable.class.isAssignableFrom(parameters[1])
                                    && parameters[1].isAssignableFrom(causeType)));
            if (fits
                    && (best == null || parameters.length > best.getParameterCount())
                    && candidate.trySetAccessible()) {
                best = candidate;
            }
        }
        if (best == null) {
            throw new Refusal(type.getName() + " has no constructor that takes just a message. Give it a codec");
        }
        Constructor<?> constructor = best;
        Object[] arguments =
                Stream.of(message, cause).limit(best.getParameterCount()).toArray();
        return (Throwable) Fields.reflect(type, () -> constructor.newInstance(arguments));
    }

    @Override
    public boolean copies(int item) {
        return item == SUPPRESSED || item == TRACE;
    }

    @Override
    public boolean hashesItems() {
        return false;
    }
}
