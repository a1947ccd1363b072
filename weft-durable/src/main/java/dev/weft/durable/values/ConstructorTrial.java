package dev.weft.durable.values;

import dev.weft.durable.format.Fingerprints;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Ref;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Scalars;
import dev.weft.durable.forms.Form;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds, at the save, each record that a load would change by running its constructor again. Such a record is rebuilt from
 * the table and stored once more, and the two stored forms must agree, so a defensive copy passes. The trial works on
 * copies, since a constructor may modify what it is given.
 *
 * <p>A defensive copy is a new object, though, and other holders of the component would keep the old one. The table is
 * rewritten so that they take it from the record.
 */
final class ConstructorTrial {
    /** The type of a node that stands for one component of a record. */
    static final String COMPONENT = "component";

    private final Catalog catalog;
    private final GraphWriter table;
    private final Immutability immutability;

    /** Made only if some record needs more than the quick way. */
    private @Nullable GraphReader reader;

    ConstructorTrial(Catalog catalog, GraphWriter table) {
        this.catalog = catalog;
        this.table = table;
        this.immutability = new Immutability(catalog);
    }

    static Form componentForm(Catalog catalog) {
        return Form.link(parts -> {
            Object owner = parts.item(0, Record.class);
            Node components = catalog.reflect(owner.getClass()).split(owner);
            String name = parts.item(1, String.class);
            int index =
                    components.fields().stream().map(Node.Field::name).toList().indexOf(name);
            if (index < 0) {
                throw new Refusal("it was the component " + name + " of "
                        + owner.getClass().getName() + ", which is gone");
            }
            return components.item(index, Object.class);
        });
    }

    /** {@code suspects} are the nodes whose constructors run code. */
    void run(BitSet suspects) {
        List<Integer> unproven = new ArrayList<>();
        // Inner objects first, so that the one to blame is named.
        for (int node = suspects.length() - 1; node >= 0; node = suspects.previousSetBit(node - 1)) {
            try {
                if (!keepsImmutableComponents(node)) {
                    reader().read(new Ref(node));
                    unproven.add(node);
                }
            } catch (Refusal refusal) {
                throw table.refuseMeaning(node, refusal);
            }
        }
        if (!unproven.isEmpty()) {
            compare(unproven);
        }
    }

    private GraphReader reader() {
        reader = reader == null ? table.newReader(table.table()) : reader;
        return reader;
    }

    /** The quick way, for components that the constructor cannot harm. */
    private boolean keepsImmutableComponents(int node) {
        Form form = table.formAt(node);
        Node parts = form.split(table.valueAt(node));
        if (!immutability.holdsForAll(parts.items())) {
            return false;
        }
        List<@Nullable Object> kept =
                form.split(form.create(ItemSource.of(parts))).items();
        for (int i = 0; i < kept.size(); i++) {
            if (!Scalars.isSame(kept.get(i), parts.items().get(i))) {
                return false;
            }
        }
        return true;
    }

    private void compare(List<Integer> records) {
        GraphReader rebuilder = reader();
        List<Node> before = table.table().nodes();
        GraphWriter again = table.newWriter();
        records.forEach(node -> again.include(rebuilder.objectAt(node), () -> table.path(node)));
        again.drain();
        BitSet lost = new BitSet();
        for (int node = 0; node < before.size(); node++) {
            Object rebuilt = rebuilder.objectAt(node);
            lost.set(node, rebuilt != null && again.indexOf(rebuilt) == FoundObjects.NOT_FOUND);
        }
        // Views may need these.
        lost.stream().forEach(node -> again.include(rebuilder.objectAt(node), () -> table.path(node)));
        again.resolveViews();

        List<Node> after = again.table().nodes();
        for (int node = 0; node < before.size(); node++) {
            Object rebuilt = rebuilder.objectAt(node);
            if (rebuilt != null && !lost.get(node) && isOpaque(before.get(node), table.valueAt(node))) {
                before.set(node, Node.of("", node));
                after.set(again.indexOf(rebuilt), Node.of("", node));
            }
        }
        long[] expected = Fingerprints.of(before);
        long[] actual = Fingerprints.of(after);
        for (int node : records) {
            if (expected[node] != actual[again.indexOf(rebuilder.objectAt(node))]) {
                throw table.refuseMeaning(node, changed(node));
            }
        }
        relinkCopies(records, lost);
    }

    /** These may differ when they are stored a second time, through no fault of any constructor. */
    private static boolean isOpaque(Node stored, Object value) {
        return stored.type().startsWith(Declarations.CODEC) || value instanceof Throwable || value instanceof Map.Entry;
    }

    private Refusal changed(int node) {
        return new Refusal(
                "the constructor of " + table.valueAt(node).getClass().getName() + " changes what it is given,"
                        + " and a load would run it again. Move the change to a static factory method, or give the class a codec");
    }

    private void relinkCopies(List<Integer> records, BitSet lost) {
        BitSet split = new BitSet();
        lost.stream()
                .filter(node -> table.isShared(node) && differsFromItsCopy(node, lost))
                .forEach(split::set);
        for (int record : records) {
            Node parts = table.nodeAt(record);
            for (int i = 0; i < parts.items().size(); i++) {
                if (parts.items().get(i) instanceof Ref ref && split.get(ref.index())) {
                    split.clear(ref.index());
                    Node component = Node.of(
                            COMPONENT, new Ref(record), parts.fields().get(i).name());
                    parts.items().set(i, table.displace(ref.index(), component));
                    table.rewrite(record, parts);
                }
            }
        }
        if (!split.isEmpty()) {
            throw table.refuseMeaning(
                    split.nextSetBit(0),
                    new Refusal(
                            "it is also part of a record whose constructor copies it, so a load would make two of it."
                                    + " Reach it only through the record, or move the copying to a static factory method"));
        }
    }

    /** Whether code could tell an object from a constructor's copy of it, by changing it or something in it. */
    private boolean differsFromItsCopy(int node, BitSet lost) {
        Object value = table.valueAt(node);
        return !Scalars.isScalar(value)
                && !catalog.isNamed(value)
                && (!immutability.holdsAtTop(value)
                        || table.nodeAt(node).items().stream()
                                .anyMatch(item -> item instanceof Ref ref
                                        && lost.get(ref.index())
                                        && !immutability.holdsFor(table.valueAt(ref.index()))));
    }
}
