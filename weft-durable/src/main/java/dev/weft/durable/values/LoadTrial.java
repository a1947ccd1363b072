package dev.weft.durable.values;

import dev.weft.durable.format.Components;
import dev.weft.durable.format.Ref;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Table;
import dev.weft.durable.forms.Form;
import org.jspecify.annotations.Nullable;

/**
 * Finds, at the save, what a load would refuse. A cycle through an object that needs its items first may be impossible to
 * close, and keys may cost too much to hash.
 */
final class LoadTrial implements Components.Visitor {
    private final GraphWriter writer;
    private final Table table;
    private final StoredItems items;
    private final Hashing hashing;
    private @Nullable GraphReader reader;

    /** {@code objects} are the live ones that the table was written from. */
    LoadTrial(GraphWriter writer, Table table, Object[] objects) {
        this.writer = writer;
        this.table = table;
        this.items = new StoredItems(table, objects);
        this.hashing = new Hashing(table, writer::formAt);
    }

    void run() {
        Components components = new Components(table, (node, item, target) -> true);
        for (int root = 0; root < table.size(); root++) {
            components.from(root, this);
        }
    }

    @Override
    public void single(int node) {
        try {
            if (writer.formAt(node).hasKeys()) {
                hashing.add(node, items.of(node).node());
            }
        } catch (Refusal refusal) {
            throw writer.refuse(node, refusal);
        } catch (RuntimeException | StackOverflowError e) {
            throw writer.refuse(node, new Refusal("hashing a key threw " + e, e));
        }
    }

    @Override
    public void cycle(int[] members) {
        boolean closesForSure = true;
        for (int member : members) {
            single(member);
            Form form = writer.formAt(member);
            closesForSure &= form.isFilled() && !form.hasKeys();
        }
        if (!closesForSure) {
            reader = reader == null ? writer.newReader(table) : reader;
            try {
                reader.read(new Ref(members[0]));
            } catch (Refusal refusal) {
                throw writer.refuse(members[0], refusal);
            }
        }
    }
}
