package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import dev.weft.durable.migration.FrameDraft;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a migration sees of stored variables or fields. Each value is built when it is asked for. */
class StoredValues implements Migration.Stored {
    private final Supplier<Map<String, Supplier<@Nullable Object>>> values;

    StoredValues(Supplier<Map<String, Supplier<@Nullable Object>>> values) {
        this.values = values;
    }

    @Override
    public boolean has(String name) {
        return values.get().containsKey(name);
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
    public <T extends @Nullable Object> T get(String name) {
        Supplier<@Nullable Object> value = values.get().get(name);
        if (value == null) {
            throw new NoSuchElementException(
                    name + " was not stored; there are " + values.get().keySet());
        }
        return (T) value.get();
    }

    /** The variables of a frame, and the means to edit it. */
    static final class OfFrame extends StoredValues implements StoredFrame {
        private final FrameDraft draft;

        OfFrame(FrameDraft draft) {
            super(draft::values);
            this.draft = draft;
        }

        @Override
        public String label() {
            return draft.label;
        }

        @Override
        public int version() {
            return draft.version;
        }

        @Override
        public void set(String local, @Nullable Object value) {
            draft.set(requireNonNull(local, "local"), value);
        }

        @Override
        public void resumeAt(String label) {
            draft.resumeAt(requireNonNull(label, "label"));
        }

        @Override
        public StoredFrame extract(String label, String method, int version) {
            return new OfFrame(
                    draft.extract(requireNonNull(label, "label"), requireNonNull(method, "method"), version));
        }

        @Override
        public StoredFrame inline() {
            return new OfFrame(draft.inline());
        }
    }
}
