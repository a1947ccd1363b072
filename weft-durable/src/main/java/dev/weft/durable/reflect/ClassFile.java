package dev.weft.durable.reflect;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a class's file says and reflection does not: the classes and static fields that its code names, and how long its
 * constructors are. The parts of the format that are read here (JVMS 4.1 and 4.4) do not change from one Java to the
 * next, whereas a bytecode library refuses each version that is newer than itself.
 */
public final class ClassFile {
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int FIELD = 9;

    /** The size of a constant after its tag, by tag. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private static final ClassValue<ClassFile> FILES = new ClassValue<>() {
        @Override
        protected ClassFile computeValue(Class<?> type) {
            return new ClassFile(type);
        }
    };

    private record FieldName(String owner, String name) {}

    private final Class<?> type;
    private final List<String> classes = new ArrayList<>();
    private final List<FieldName> fields = new ArrayList<>();

    /** The length of each constructor's code, by descriptor. */
    private final Map<String, Integer> constructors = new HashMap<>();

    private ClassFile(Class<?> type) {
        this.type = type;
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            if (file != null) {
                read(new DataInputStream(new ByteArrayInputStream(file.readAllBytes())));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A class that was generated at run time has no file, and so names nothing. */
    public static ClassFile of(Class<?> type) {
        return FILES.get(type);
    }

    /** Loads the classes that the code names, without initialising them. */
    public Stream<Class<?>> namedClasses() {
        return classes.stream()
                .filter(name -> !name.startsWith("["))
                .<Class<?>>flatMap(name -> Stream.ofNullable(Reflection.load(name, type)));
    }

    /** The {@code static final} fields outside the JDK that the class declares or reads. */
    Stream<Field> staticFinalFields() {
        Stream<Field> read = fields.stream()
                .flatMap(field -> Stream.ofNullable(resolve(Reflection.load(field.owner, type), field.name)));
        return Stream.concat(declaredFields(type), read)
                .filter(field -> Modifier.isStatic(field.getModifiers()) && Reflection.isFinal(field));
    }

    /** Whether a constructor is exactly as long as one that calls {@code super()} and assigns each parameter to a field. */
    public boolean onlyAssigns(Constructor<?> constructor) {
        int length = 5; // aload_0, invokespecial, return
        int slot = 1;
        for (Class<?> parameter : constructor.getParameterTypes()) {
            length += slot < 4 ? 5 : 6; // aload_0, a short or a long load, putfield
            slot += parameter == long.class || parameter == double.class ? 2 : 1;
        }
        MethodType signature = MethodType.methodType(void.class, constructor.getParameterTypes());
        return Objects.equals(constructors.get(signature.descriptorString()), length);
    }

    private static @Nullable Field resolve(@Nullable Class<?> owner, String name) {
        if (owner == null || Reflection.isJdk(owner)) {
            return null;
        }
        Stream<Field> inherited = Stream.concat(
                        Stream.of(owner.getInterfaces()), Stream.ofNullable(owner.getSuperclass()))
                .flatMap(supertype -> Stream.ofNullable(resolve(supertype, name)));
        return Stream.concat(
                        declaredFields(owner).filter(field -> field.getName().equals(name)), inherited)
                .findFirst()
                .orElse(null);
    }

    private static Stream<Field> declaredFields(Class<?> owner) {
        try {
            return Stream.of(owner.getDeclaredFields());
        } catch (NoClassDefFoundError optionalDependency) {
            return Stream.empty();
        }
    }

    private void read(DataInputStream in) throws IOException {
        in.skipNBytes(8); // magic and version
        String[] texts = readConstants(in);
        in.skipNBytes(6); // access, this and super
        in.skipNBytes(2L * in.readUnsignedShort()); // interfaces
        readMembers(in, texts); // fields
        readMembers(in, texts); // methods
    }

    private String[] readConstants(DataInputStream in) throws IOException {
        int count = in.readUnsignedShort();
        String[] texts = new String[count];
        int[] tags = new int[count];
        int[] first = new int[count];
        int[] second = new int[count];
        for (int i = 1; i < count; i += tags[i] == LONG || tags[i] == DOUBLE ? 2 : 1) {
            tags[i] = in.readUnsignedByte();
            if (tags[i] == UTF8) {
                texts[i] = in.readUTF();
            } else {
                first[i] = in.readUnsignedShort();
                second[i] = SIZES[tags[i]] == 4 ? in.readUnsignedShort() : 0;
                in.skipNBytes(SIZES[tags[i]] == 4 ? 0 : SIZES[tags[i]] - 2);
            }
        }
        for (int i = 1; i < count; i++) {
            if (tags[i] == CLASS) {
                classes.add(texts[first[i]].replace('/', '.'));
            } else if (tags[i] == FIELD) {
                fields.add(new FieldName(texts[first[first[i]]].replace('/', '.'), texts[first[second[i]]]));
            }
        }
        return texts;
    }

    private void readMembers(DataInputStream in, String[] texts) throws IOException {
        for (int members = in.readUnsignedShort(); members > 0; members--) {
            in.skipNBytes(2); // access
            String name = texts[in.readUnsignedShort()];
            String descriptor = texts[in.readUnsignedShort()];
            for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
                boolean isCode = texts[in.readUnsignedShort()].equals("Code");
                int length = in.readInt();
                if (isCode && name.equals("<init>")) {
                    in.skipNBytes(4); // the sizes of the stack and the locals
                    constructors.put(descriptor, in.readInt());
                    length -= 8;
                }
                in.skipNBytes(length);
            }
        }
    }
}
