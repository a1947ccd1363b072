package dev.weft.durable.values;

import dev.weft.durable.format.ItemSink;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.forms.Form;
import dev.weft.durable.reflect.ClassFile;
import dev.weft.durable.reflect.FieldConstructor;
import dev.weft.durable.reflect.FieldHandles;
import dev.weft.durable.reflect.Reflection;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An allowed record or class. One with a constructor without parameters is built empty and then filled in. Any other is
 * built by the constructor that takes its fields.
 */
final class ObjectForm extends Form {
    static final String PREFIX = "object ";

    private final Class<?> type;
    private final Fields fields;
    private final Constructor<?> constructor;

    /** The field for each of the constructor's parameters. */
    private final List<Field> parameters;

    /** The index of each of those fields. */
    private final int[] arguments;

    private final boolean filled;
    private final boolean takesItemsInOrder;
    private final boolean runsCode;
    private final boolean hashesItems;

    /** Composed when first needed. Threads that race make equal ones. */
    private @Nullable MethodHandle creator;

    ObjectForm(Class<?> type, Catalog catalog) {
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new Refusal(type.getName() + " is now abstract");
        }
        Class<?> base = Reflection.jdkBase(type);
        if (base != Object.class && base != Record.class) {
            throw new Refusal(type.getName() + " has state inside the JDK's " + base.getName() + ". Give it a codec");
        }
        this.type = type;
        this.fields = new Fields(PREFIX, type, catalog);
        FieldConstructor chosen = Stream.of(type.getDeclaredConstructors())
                .filter(each -> each.getParameterCount() == 0 && !type.isRecord())
                .map(each -> new FieldConstructor(each, List.of()))
                .findFirst()
                .or(() -> FieldConstructor.of(type))
                .orElseThrow(() -> new Refusal(type.getName() + " has no constructor without parameters, and none that"
                        + " takes its fields. Add one, which may be private; or make it a record, or give it a codec"));
        this.constructor = Reflection.open(chosen.constructor(), type);
        this.parameters = chosen.fields();
        this.arguments = parameters.stream()
                .mapToInt(field -> fields.indexOf(field.getName()))
                .toArray();
        this.filled = !type.isRecord() && arguments.length == 0;
        this.takesItemsInOrder = type.isRecord() && arguments.length <= FieldHandles.MAX_PARAMETERS;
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
    public void write(Object value, ItemSink out) {
        fields.write(value, out);
    }

    @Override
    public Object create(ItemSource items) {
        if (filled) {
            return construct(items);
        }
        ItemSource values = fields.match(items);
        return takesItemsInOrder ? construct(values) : constructAndAssign(values.node());
    }

    private Object construct(ItemSource values) {
        MethodHandle handle = creator;
        if (handle == null) {
            creator = handle = FieldHandles.creator(constructor, parameters);
        }
        try {
            return handle.invokeExact(values);
        } catch (Refusal refusal) {
            throw refusal;
        } catch (Throwable thrown) {
            throw Reflection.constructorThrew(type, thrown);
        }
    }

    /** A class's constructor takes the fields in an order of its own, and may leave some of them out. */
    private Object constructAndAssign(Node values) {
        @Nullable Object[] ordered = new Object[arguments.length];
        Arrays.setAll(ordered, i -> values.items().get(arguments[i]));
        Object made = Reflection.build(type, () -> constructor.newInstance(ordered));
        if (!type.isRecord()) {
            fields.assign(made, ItemSource.of(values));
        }
        return made;
    }

    @Override
    public boolean isFilled() {
        return filled;
    }

    @Override
    public void fill(Object target, ItemSource items) {
        fields.assign(target, fields.match(items));
    }

    @Override
    public boolean mayCopyItems() {
        return !filled;
    }

    @Override
    public boolean needs(List<Node.Field> stored, int item) {
        return fields.needs(stored, item);
    }

    @Override
    public boolean hashesItems() {
        return hashesItems;
    }
}
