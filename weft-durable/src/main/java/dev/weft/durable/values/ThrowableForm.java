package dev.weft.durable.values;

import dev.weft.Cancelled;
import dev.weft.durable.format.ItemSink;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Node;
import dev.weft.durable.forms.Form;
import dev.weft.durable.reflect.ExceptionFactory;
import java.lang.reflect.Field;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An exception: its message, cause, suppressed exceptions and stack trace, then its own fields.
 *
 * <p>Code cannot name every class that it may catch, so an exception may be stored or loaded as a superclass. Each class
 * that is lost on the way becomes an element at the top of the stack trace. There people can see it, and code that does
 * name the class gets it back.
 */
final class ThrowableForm extends Form {
    static final String PREFIX = "throwable ";
    static final String CANCELLED_TYPE = "Cancelled";

    /** A cancellation has nothing of its own but the exceptions that were suppressed on it. */
    static final Form CANCELLED = Form.<Throwable>filled(
            Form.Keys.NONE,
            cancelled -> Node.of(CANCELLED_TYPE, (Object[]) cancelled.getSuppressed()),
            parts -> new Cancelled(),
            (cancelled, parts) -> parts.items().forEach(each -> cancelled.addSuppressed((Throwable) each)));

    private static final String LOST_CLASS = "<thrown>";
    private static final List<String> INHERITED =
            List.of("(message)", "(cause)", "(suppressed)", "(trace)", "(state)", "(code)");
    private static final int MESSAGE = 0;
    private static final int CAUSE = 1;
    private static final int SUPPRESSED = 2;
    private static final int TRACE = 3;
    private static final int STATE = 4;
    private static final int PER_ELEMENT = 4;

    private final Class<?> type;
    private final Catalog catalog;
    private final Fields fields;
    private final ExceptionFactory factory;
    private final int inherited;
    private final Node shape;

    /** The classes that a stored type lists before this one, and that are not allowed now. */
    private final List<String> skipped;

    ThrowableForm(Class<?> type, Catalog catalog) {
        this.type = type;
        this.catalog = catalog;
        this.fields = new Fields(PREFIX, type, catalog);
        this.factory = new ExceptionFactory(type);
        this.inherited = SQLException.class.isAssignableFrom(type) ? INHERITED.size() : STATE;
        this.skipped = List.of();
        StringBuilder name = new StringBuilder(PREFIX + type.getName());
        for (Class<?> each = type; !AllowList.isAlwaysAllowed(each); each = each.getSuperclass()) {
            name.append(' ').append(each.getSuperclass().getName());
        }
        Stream<Node.Field> common = INHERITED.stream().limit(inherited).map(part -> new Node.Field(part, ""));
        this.shape = new Node(
                name.toString(),
                Stream.concat(common, fields.shape.fields().stream()).toList(),
                List.of());
    }

    private ThrowableForm(ThrowableForm base, List<String> skipped) {
        this.type = base.type;
        this.catalog = base.catalog;
        this.fields = base.fields;
        this.factory = base.factory;
        this.inherited = base.inherited;
        this.shape = base.shape;
        this.skipped = skipped;
    }

    /** The form for a stored class and its superclasses, nearest first. */
    static Form named(List<String> classes, Catalog catalog) {
        for (int i = 0; i < classes.size(); i++) {
            Class<?> known = catalog.allowed.named(classes.get(i));
            if (known != null && Catalog.isException(known) && catalog.nearestException(known).type == known) {
                return new ThrowableForm(catalog.nearestException(known), classes.subList(0, i));
            }
        }
        throw Catalog.notAllowed(classes.get(0));
    }

    static boolean isLostClass(StackTraceElement element) {
        return element.getMethodName().equals(LOST_CLASS);
    }

    /** The names of the classes that a loaded exception was an instance of, and no longer is. */
    static Stream<String> lostClassesOf(Throwable loaded) {
        return Stream.of(loaded.getStackTrace())
                .takeWhile(ThrowableForm::isLostClass)
                .map(StackTraceElement::getClassName);
    }

    /** Whether exceptions of exactly this class can be rebuilt, given which of its fields can be stored. */
    boolean rebuilds(Class<?> exception, Predicate<Field> isStorable) {
        return exception == type && factory.isUsable(isStorable);
    }

    /** Whether an item of a node of this form is one of the class's own fields. */
    boolean isOwnField(int item) {
        return item >= inherited;
    }

    List<StackTraceElement> traceOf(Throwable thrown) {
        List<StackTraceElement> trace = new ArrayList<>(List.of(thrown.getStackTrace()));
        int lost = (int) lostClassesOf(thrown).count();
        trace.addAll(
                lost,
                namesBelow(thrown.getClass(), type)
                        .map(ThrowableForm::lostClass)
                        .toList());
        return trace;
    }

    List<@Nullable Object> fieldsOf(Throwable thrown) {
        ItemSink.Collector values = new ItemSink.Collector();
        fields.write(thrown, values);
        return values.node().items();
    }

    Node nodeOf(List<@Nullable Object> items) {
        return shape.with(items);
    }

    @Override
    public void write(Object value, ItemSink out) {
        out.take(new ExceptionWriter(new Omissions(), Integer.MAX_VALUE).split(this, (Throwable) value));
    }

    @Override
    public Throwable create(ItemSource items) {
        Node stored = items.node();
        List<@Nullable Object> ready = new ArrayList<>(stored.items());
        ready.replaceAll(item -> item == PENDING ? null : item);
        Node parts = stored.with(ready);
        List<StackTraceElement> trace = traceIn(parts);
        int marked = (int) trace.stream().takeWhile(ThrowableForm::isLostClass).count();
        List<String> lost = new ArrayList<>();
        trace.subList(0, marked).forEach(element -> lost.add(catalog.changes().renamed(element.getClassName())));
        lost.addAll(skipped);

        Class<?> wanted = lost.stream()
                .<Class<?>>flatMap(name -> Stream.ofNullable(catalog.allowed.named(name)))
                .filter(type::isAssignableFrom)
                .findFirst()
                .orElse(type);
        Throwable thrown = null;
        for (Class<?> each = wanted; thrown == null; each = each.getSuperclass()) {
            ThrowableForm form = catalog.nearestException(each);
            thrown = form.construct(parts, isFieldOwner(form));
            each = form.type;
        }

        Class<?> made = thrown.getClass();
        int kept = lost.indexOf(made.getName());
        Stream<String> stillLost =
                kept >= 0 ? lost.stream().limit(kept) : Stream.concat(lost.stream(), namesBelow(type, made));
        thrown.setStackTrace(Stream.concat(
                        stillLost.map(ThrowableForm::lostClass), trace.stream().skip(marked))
                .toArray(StackTraceElement[]::new));
        return thrown;
    }

    /** Whether the stored fields must all be this form's. A superclass that stands in takes only its own. */
    private boolean isFieldOwner(ThrowableForm form) {
        return skipped.isEmpty() && type.isAssignableFrom(form.type);
    }

    private @Nullable Throwable construct(Node parts, boolean takesAllFields) {
        Node values = fields.match(ownPart(parts), takesAllFields);
        ExceptionFactory.Parts wanted = new ExceptionFactory.Parts(
                (String) parts.items().get(MESSAGE),
                (Throwable) parts.items().get(CAUSE),
                parts.items().subList(STATE, inherited),
                values.items(),
                made -> fields.assign(made, ItemSource.of(values)));
        return factory.create(wanted, catalog.isEssential(type));
    }

    @Override
    public boolean isFilled() {
        return true;
    }

    @Override
    public boolean isCreatedFrom(int item) {
        return item == CAUSE;
    }

    /** Adds what may lead back to the exception, and so was not there when it was created. */
    @Override
    public void fill(Object target, ItemSource items) {
        Node parts = items.node();
        Throwable thrown = (Throwable) target;
        ExceptionFactory.setCause(thrown, (Throwable) parts.items().get(CAUSE));
        for (Object suppressed : parts.item(SUPPRESSED, List.class)) {
            thrown.addSuppressed((Throwable) suppressed);
        }
        ThrowableForm form = catalog.nearestException(thrown.getClass());
        form.fields.assign(thrown, ItemSource.of(form.fields.match(ownPart(parts), isFieldOwner(form))));
    }

    @Override
    public boolean needs(List<Node.Field> stored, int item) {
        return item < inheritedIn(stored) || fields.needs(stored, item);
    }

    private static int inheritedIn(List<Node.Field> stored) {
        boolean sql = stored.size() > STATE && stored.get(STATE).name().equals(INHERITED.get(STATE));
        return sql ? INHERITED.size() : STATE;
    }

    private static Node ownPart(Node parts) {
        int size = parts.items().size();
        int first = inheritedIn(parts.fields());
        return new Node(
                parts.type(), parts.fields().subList(first, size), parts.items().subList(first, size));
    }

    private static List<StackTraceElement> traceIn(Node parts) {
        List<?> flat = parts.item(TRACE, List.class);
        List<StackTraceElement> trace = new ArrayList<>();
        for (int i = 0; i + PER_ELEMENT <= flat.size(); i += PER_ELEMENT) {
            trace.add(new StackTraceElement(
                    (String) flat.get(i), (String) flat.get(i + 1), (String) flat.get(i + 2), (Integer)
                            flat.get(i + 3)));
        }
        return trace;
    }

    /** The names of a class and its superclasses, up to but not including {@code above}. */
    private static Stream<String> namesBelow(Class<?> type, Class<?> above) {
        return Stream.<Class<?>>iterate(type, each -> each != above, Class::getSuperclass)
                .map(Class::getName);
    }

    private static StackTraceElement lostClass(String name) {
        return new StackTraceElement(name, LOST_CLASS, null, -1);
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
