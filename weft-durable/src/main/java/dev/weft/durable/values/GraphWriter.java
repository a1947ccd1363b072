package dev.weft.durable.values;

import dev.weft.durable.format.Encoder;
import dev.weft.durable.format.ItemSink;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Output;
import dev.weft.durable.format.Ref;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Scalars;
import dev.weft.durable.format.Shape;
import dev.weft.durable.format.Table;
import dev.weft.durable.forms.EntryForm;
import dev.weft.durable.forms.Form;
import dev.weft.durable.forms.PortForm;
import dev.weft.durable.forms.StringForm;
import dev.weft.durable.views.EntryLinker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the objects of one snapshot, breadth first, so a graph of any depth takes no stack. Each object's items go
 * straight to the bytes. The few graphs that need more checks are read back for those.
 */
public final class GraphWriter implements ItemSink {
    /** A longer string goes in the table, where it is stored once however often it is used. */
    private static final int MAX_INLINE_TEXT = 64;

    /** How much room a writer starts with. */
    public record Size(int bytes, int objects) {
        public static final Size SMALL = new Size(256, 8);
    }

    private final Catalog catalog;
    private final @Nullable Object port;
    private final int maxBytes;
    private final Omissions omissions;
    private final Output out;
    private final Encoder encoder;
    private final FoundObjects found;

    /** The form of each object that has been taken apart, which are the first of those found. */
    private final List<Form> forms;

    /** The names of the roots, for the paths in refusals. */
    private final List<Supplier<String>> roots = new ArrayList<>();

    private final List<Integer> unresolved = new ArrayList<>();
    private @Nullable BitSet builtByCode;
    private @Nullable ExceptionWriter exceptions;
    private @Nullable ViewLinker views;

    // The object that is being written, the number of its next item, and whether any item so far was an object.
    private int current = FoundObjects.ROOT;
    private int item;
    private boolean refers;

    private boolean pointsBack;
    private boolean hasCostlyKeys;

    /** A refusal adds to {@code omissions} whatever a new writer could leave out in order to succeed. */
    public GraphWriter(Catalog catalog, @Nullable Object port, int maxBytes, Omissions omissions, Size expected) {
        this.catalog = catalog;
        this.port = port;
        this.maxBytes = maxBytes;
        this.omissions = omissions;
        this.out = new Output(expected.bytes, maxBytes, this::tooLarge);
        this.encoder = new Encoder(out, expected.objects);
        this.found = new FoundObjects(expected.objects);
        this.forms = new ArrayList<>(expected.objects);
    }

    /** Where the caller begins the snapshot and each of its frames. */
    public Encoder encoder() {
        return encoder;
    }

    /** Writes the value of a variable, or of the snapshot itself. */
    public void addRoot(@Nullable Object value, Supplier<String> name) {
        item = roots.size();
        roots.add(name);
        add(value);
    }

    /** Writes that a variable is left out. */
    public void omitRoot() {
        out.absent();
    }

    /** Writes everything that can be reached from the roots, and returns the whole snapshot. */
    public byte[] finish() {
        encoder.beginObjects();
        resolveViews();
        if (builtByCode != null) {
            new ConstructorTrial(catalog, this).run(builtByCode);
        }
        if (pointsBack || hasCostlyKeys) {
            new LoadTrial(this, table(), found.toArray()).run();
        }
        return encoder.finish();
    }

    public int objectCount() {
        return found.size();
    }

    /** The refusal for a snapshot that is over the limit. If it holds exceptions, the next attempt cuts those down. */
    private Refusal tooLarge() {
        if (Stream.of(found.toArray()).anyMatch(Throwable.class::isInstance)) {
            omissions.omitExceptionDetails();
        }
        return Encoder.tooLarge(maxBytes);
    }

    @Override
    public void take(Node parts) {
        addAll(catalog.shapeOf(parts), parts.items().toArray());
        hasCostlyKeys = hasCostlyKeys || Hashing.mayBeCostly(parts, forms.get(current));
    }

    @Override
    public void requireRoom(long bytes) {
        out.requireRoom(bytes);
    }

    @Override
    public void begin(Shape shape, int items) {
        encoder.beginObject(current, shape, items);
        item = 0;
        refers = false;
    }

    @Override
    public void add(@Nullable Object value) {
        if (!(value instanceof String text
                ? text.length() <= MAX_INLINE_TEXT && out.tryText(text)
                : out.tryValue(value))) {
            out.reference(reach(Objects.requireNonNull(value)));
        }
        item++;
    }

    private int reach(Object value) {
        int index = found.reach(value, current, item);
        refers = true;
        pointsBack |= index <= current && !found.is(index, FoundObjects.LEAF);
        return index;
    }

    @Override
    public void addInt(int value) {
        out.integer(value);
        item++;
    }

    @Override
    public void addLong(long value) {
        out.longValue(value);
        item++;
    }

    @Override
    public void addFloat(float value) {
        out.floatValue(value);
        item++;
    }

    @Override
    public void addDouble(double value) {
        out.doubleValue(value);
        item++;
    }

    /** Writes each object that has been found, and each that it leads to. A view gives only its contents so far. */
    void drain() {
        while (forms.size() < found.size()) {
            int index = forms.size();
            current = index;
            try {
                write(found.get(index));
            } catch (ConcurrentModificationException viewOfAChangedList) {
                throw refuseMeaning(index, asRefusal(viewOfAChangedList, index));
            } catch (RuntimeException e) {
                throw refuse(index, asRefusal(e, index));
            }
            if (!refers) {
                found.mark(index, FoundObjects.LEAF);
            }
        }
    }

    private void write(Object value) {
        Form form = value instanceof String
                ? StringForm.INSTANCE
                : value == port ? new PortForm(value) : catalog.formOf(value);
        if (form == null) {
            throw Catalog.unstorable(value.getClass());
        } else if (form == ViewForms.UNRESOLVED) {
            writeView(value);
            return;
        }
        forms.add(form);
        if (form instanceof ObjectForm object) {
            object.write(value, this);
            if (object.runsCode()) {
                builtByCode = builtByCode == null ? new BitSet() : builtByCode;
                builtByCode.set(current);
            }
        } else if (value instanceof String text) {
            begin(StringForm.SHAPE, 1);
            if (!out.tryText(text)) {
                add(StringForm.unitsOf(text));
            }
        } else if (form instanceof ThrowableForm throwable) {
            take(exceptions().split(throwable, (Throwable) value));
        } else if (form == ThrowableForm.CANCELLED) {
            take(exceptions().splitCancellation((Throwable) value));
        } else {
            form.write(value, this);
        }
    }

    private void writeView(Object view) {
        Node link = views().link(view);
        forms.add(link == null ? ViewForms.UNRESOLVED : formOf(link));
        if (link != null) {
            take(link);
            return;
        }
        unresolved.add(current);
        refers = true;
        item = 0;
        for (Object content : ViewLinker.contentsOf(view)) {
            boolean isObject = content instanceof String text
                    ? text.length() > MAX_INLINE_TEXT || !Output.isUnicode(text)
                    : !Scalars.isScalar(content);
            if (content != null && isObject) {
                reach(content);
            }
            item++;
        }
    }

    void resolveViews() {
        drain();
        if (!unresolved.isEmpty()) {
            views().settle(List.of(found.toArray()));
        }
        for (int i = 0; i < unresolved.size(); i++) {
            int index = unresolved.get(i);
            Node parts;
            try {
                parts = views().resolve(found.get(index));
            } catch (RuntimeException e) {
                throw refuseMeaning(index, asRefusal(e, index));
            }
            forms.set(index, formOf(parts));
            rewrite(index, parts);
            drain();
        }
    }

    private ViewLinker views() {
        views = views == null ? new ViewLinker(catalog) : views;
        return views;
    }

    private ExceptionWriter exceptions() {
        exceptions = exceptions == null ? new ExceptionWriter(omissions, maxBytes) : exceptions;
        return exceptions;
    }

    private Form formOf(Node link) {
        return link.type().equals(EntryLinker.TYPE) ? new EntryForm() : catalog.formOf(link.type());
    }

    private Refusal asRefusal(RuntimeException e, int index) {
        return e instanceof Refusal refusal
                ? refusal
                : new Refusal("reading a " + found.get(index).getClass().getName() + " threw " + e, e);
    }

    /** Adds the path to a refusal. If that path runs through a field of an exception, the next attempt omits the field. */
    Refusal refuse(int index, Refusal refusal) {
        for (int at = index; found.parentOf(at) != FoundObjects.ROOT; at = found.parentOf(at)) {
            int parent = found.parentOf(at);
            if (forms.get(parent) instanceof ThrowableForm form && form.isOwnField(found.itemOf(at))) {
                omissions.omitField((Throwable) found.get(parent), found.itemOf(at), found.get(at));
                break;
            }
        }
        return refusal.at(path(index));
    }

    /** Refuses an object that can be stored, but would come back with another meaning. */
    Refusal refuseMeaning(int index, Refusal refusal) {
        int omitted = omissions.count();
        Refusal placed = refuse(index, refusal);
        if (omissions.count() == omitted) {
            omissions.omitUnreadVariables();
        }
        return placed;
    }

    /** Such as {@code order.items[2].price}. */
    String path(int index) {
        return ObjectPaths.to(
                index, found, roots, parent -> forms.get(parent) == ViewForms.UNRESOLVED ? null : nodeAt(parent));
    }

    /** What has been written, once the views are resolved. */
    Table table() {
        return encoder.table();
    }

    Node nodeAt(int index) {
        return encoder.node(index);
    }

    Object valueAt(int index) {
        return found.get(index);
    }

    Form formAt(int index) {
        return forms.get(index);
    }

    int indexOf(@Nullable Object value) {
        return found.indexOf(value);
    }

    boolean isShared(int index) {
        return found.is(index, FoundObjects.SHARED);
    }

    /** Writes an object anew. The items may be live, or {@link Ref}s. */
    void rewrite(int index, Node parts) {
        current = index;
        take(parts);
    }

    /** Moves an object to the end of the table, and puts a link in its place. Returns where it now is. */
    Ref displace(int index, Node link) {
        int moved = found.duplicate(index);
        forms.add(forms.set(index, formOf(link)));
        encoder.move(index, moved);
        rewrite(index, link);
        pointsBack = true;
        return new Ref(moved);
    }

    GraphReader newReader(Table table) {
        return new GraphReader(catalog, table, port, name -> false);
    }

    /** A writer of a bare table, whose roots are {@linkplain #include included}. */
    GraphWriter newWriter() {
        GraphWriter writer = new GraphWriter(catalog, port, Integer.MAX_VALUE, omissions, Size.SMALL);
        writer.encoder.beginObjects();
        return writer;
    }

    /** Adds an object to the table, and writes no reference to it. */
    void include(@Nullable Object value, Supplier<String> name) {
        found.reach(Objects.requireNonNull(value), FoundObjects.ROOT, roots.size());
        roots.add(name);
    }
}
