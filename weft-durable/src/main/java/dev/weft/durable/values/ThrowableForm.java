package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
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
    private static final List<Node.Field> COMMON = Stream.of("(message)", "(cause)", "(suppressed)", "(trace)")
            .map(name -> new Node.Field(name, ""))
            .toList();
    private static final int PER_ELEMENT = 4;

    private final Class<?> type;
    private final Fields fields;

    ThrowableForm(Class<?> type, Catalog catalog) {
        this.type = type;
        this.fields = new Fields(type, catalog);
    }

    @Override
    public Node split(Object value) {
        Throwable thrown = (Throwable) value;
        String message = thrown.getClass() == type ? thrown.getMessage() : thrown.toString();
        List<@Nullable Object> trace = new ArrayList<>();
        for (StackTraceElement element : thrown.getStackTrace()) {
            trace.addAll(Node.of(
                            "",
                            element.getClassName(),
                            element.getMethodName(),
                            element.getFileName(),
                            element.getLineNumber())
                    .items());
        }
        Node own = fields.split(PREFIX + type.getName(), thrown);
        own.items()
                .addAll(
                        0,
                        Node.of("", message, thrown.getCause(), List.of(thrown.getSuppressed()), trace)
                                .items());
        Node parts = new Node(
                own.type(),
                Stream.concat(COMMON.stream(), own.fields().stream()).toList(),
                own.items());
        if (!Objects.equals(create(parts).getMessage(), message)) {
            throw new Refusal("the constructor of " + type.getName() + " changes the message. Give it a codec");
        }
        return parts;
    }

    @Override
    public Throwable create(Node parts) {
        List<@Nullable Object> items = parts.items();
        Throwable thrown = construct((String) items.get(0), (Throwable) items.get(1));
        for (Object suppressed : parts.item(2, List.class)) {
            thrown.addSuppressed((Throwable) suppressed);
        }
        List<?> flat = parts.item(3, List.class);
        StackTraceElement[] trace = new StackTraceElement[flat.size() / PER_ELEMENT];
        for (int i = 0; i < trace.length; i++) {
            List<?> each = flat.subList(i * PER_ELEMENT, (i + 1) * PER_ELEMENT);
            trace[i] = new StackTraceElement(
                    (String) each.get(0), (String) each.get(1), (String) each.get(2), (Integer) each.get(3));
        }
        thrown.setStackTrace(trace);
        int common = COMMON.size();
        fields.set(
                thrown,
                new Node(
                        parts.type(),
                        parts.fields().subList(common, items.size()),
                        items.subList(common, items.size())));
        return thrown;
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
        Throwable thrown = (Throwable) Fields.reflect(type, () -> constructor.newInstance(arguments));
        return cause == null || thrown.getCause() != null ? thrown : thrown.initCause(cause);
    }

    @Override
    public boolean hashesItems() {
        return false;
    }
}
