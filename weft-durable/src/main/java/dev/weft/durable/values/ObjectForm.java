package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;

/** An allowed record, built by its canonical constructor; or an allowed class, built empty and then filled in. */
final class ObjectForm implements Form {
    static final String PREFIX = "object ";

    private final Class<?> type;
    private final String name;
    private final Fields fields;
    private final Constructor<?> constructor;
    private final boolean hashesItems;

    ObjectForm(Class<?> type, Catalog catalog) {
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new Refusal(type.getName() + " is now abstract");
        }
        Class<?> base = type;
        while (!Fields.isJdk(base)) {
            base = base.getSuperclass();
        }
        if (base != Object.class && base != Record.class) {
            throw new Refusal(type.getName() + " has state inside the JDK's " + base.getName() + ". Give it a codec");
        }
        this.type = type;
        this.name = PREFIX + type.getName();
        this.fields = new Fields(type, catalog);
        try {
            Class<?>[] parameters = type.isRecord() ? fields.types() : new Class<?>[0];
            constructor = Fields.open(type.getDeclaredConstructor(parameters), type);
            // A record's implicit hashCode is final. One that the user wrote most often reads only an id.
            hashesItems = type.isRecord()
                    && Modifier.isFinal(type.getMethod("hashCode").getModifiers());
        } catch (NoSuchMethodException e) {
            throw new Refusal(
                    type.getName() + " has no constructor without parameters. Add one, which may be private; or make"
                            + " it a record, or give it a codec",
                    e);
        }
    }

    @Override
    public Node split(Object value) {
        return fields.split(name, value);
    }

    @Override
    public Object create(Node parts) {
        return Fields.reflect(
                type, () -> type.isRecord() ? constructor.newInstance(fields.match(parts)) : constructor.newInstance());
    }

    @Override
    public boolean isFilled() {
        return !type.isRecord();
    }

    @Override
    public void fill(Object target, Node parts) {
        fields.set(target, parts);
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
