package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.reflect.ClassFile;
import dev.weft.durable.reflect.FieldConstructor;
import dev.weft.durable.reflect.Reflection;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An allowed record or class. One with a constructor without parameters is built empty and then filled in. Any other is
 * built by the constructor that takes its fields.
 */
final class ObjectForm implements Form {
    static final String PREFIX = "object ";

    private final Class<?> type;
    private final String name;
    private final Fields fields;
    private final Constructor<?> constructor;

    /** For each of the constructor's parameters, the index of its field. */
    private final int[] arguments;

    private final boolean filled;
    private final boolean runsCode;
    private final boolean hashesItems;

    ObjectForm(Class<?> type, Catalog catalog) {
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new Refusal(type.getName() + " is now abstract");
        }
        Class<?> base = Reflection.jdkBase(type);
        if (base != Object.class && base != Record.class) {
            throw new Refusal(type.getName() + " has state inside the JDK's " + base.getName() + ". Give it a codec");
        }
        this.type = type;
        this.name = PREFIX + type.getName();
        this.fields = new Fields(type, catalog);
        FieldConstructor chosen = Stream.of(type.getDeclaredConstructors())
                .filter(each -> each.getParameterCount() == 0 && !type.isRecord())
                .map(each -> new FieldConstructor(each, List.of()))
                .findFirst()
                .or(() -> FieldConstructor.of(type))
                .orElseThrow(() -> new Refusal(type.getName() + " has no constructor without parameters, and none that"
                        + " takes its fields. Add one, which may be private; or make it a record, or give it a codec"));
        this.constructor = Reflection.open(chosen.constructor(), type);
        this.arguments = chosen.fields().stream()
                .mapToInt(field -> fields.indexOf(field.getName()))
                .toArray();
        this.filled = !type.isRecord() && arguments.length == 0;
        this.runsCode = arguments.length > 0 && !ClassFile.of(type).onlyAssigns(constructor);
        // A record's implicit hashCode is final. One that the user wrote most often reads only an id.
        this.hashesItems = type.isRecord()
                && Modifier.isFinal(
                        Reflection.build(type, () -> type.getMethod("hashCode")).getModifiers());
    }

    /** Whether the stored values pass through a constructor that may do more than assign them. */
    boolean runsCode() {
        return runsCode;
    }

    @Override
    public Node split(Object value) {
        return new Node(name, fields.shape(), fields.valuesOf(value));
    }

    @Override
    public Object create(Node parts) {
        if (filled) {
            return Reflection.build(type, constructor::newInstance);
        }
        @Nullable Object[] values = fields.match(parts, true);
        if (type.isRecord()) {
            return Reflection.build(type, () -> constructor.newInstance(values));
        }
        @Nullable
        Object[] ordered =
                IntStream.of(arguments).mapToObj(field -> values[field]).toArray();
        Object made = Reflection.build(type, () -> constructor.newInstance(ordered));
        fields.set(made, values);
        return made;
    }

    @Override
    public boolean isFilled() {
        return filled;
    }

    @Override
    public void fill(Object target, Node parts) {
        fields.set(target, fields.match(parts, true));
    }

    @Override
    public boolean mayCopyItems() {
        return !filled;
    }

    @Override
    public boolean needs(Node stored, int item) {
        return fields.needs(stored, item);
    }

    @Override
    public boolean hashesItems() {
        return hashesItems;
    }
}
