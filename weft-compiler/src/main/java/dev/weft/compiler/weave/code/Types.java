package dev.weft.compiler.weave.code;

import dev.weft.compiler.model.Hierarchy;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Small facts about types and signatures. A "verification type" is what ASM puts in a stack map frame. */
public final class Types {
    private Types() {}

    public static boolean isStatic(MethodNode method) {
        return (method.access & Opcodes.ACC_STATIC) != 0;
    }

    public static boolean isInterface(ClassNode owner) {
        return (owner.access & Opcodes.ACC_INTERFACE) != 0;
    }

    public static boolean isReference(Type type) {
        return type.getSort() == Type.OBJECT || type.getSort() == Type.ARRAY;
    }

    public static Type erase(Type type) {
        return isReference(type) ? Abi.OBJECT_TYPE : type;
    }

    public static int size(List<Type> types) {
        return types.stream().mapToInt(Type::getSize).sum();
    }

    public static List<Type> arguments(String descriptor) {
        return List.of(Type.getArgumentTypes(descriptor));
    }

    /** What a method finds in its first locals: any receiver, then the arguments. */
    public static List<Type> parameters(ClassNode owner, MethodNode method) {
        List<Type> parameters = new ArrayList<>(arguments(method.desc));
        if (!isStatic(method)) {
            parameters.add(0, Type.getObjectType(owner.name));
        }
        return parameters;
    }

    public static String descriptor(Type result, List<Type> parameters) {
        return Type.getMethodDescriptor(result, parameters.toArray(Type[]::new));
    }

    /** Whether the class in hand may cast to this type. */
    public static boolean isNameable(Type type, Hierarchy hierarchy) {
        Type element = type.getSort() == Type.ARRAY ? type.getElementType() : type;
        return element.getSort() != Type.OBJECT || hierarchy.mayName(element.getInternalName());
    }

    public static Object toVerification(Type type) {
        return switch (type.getSort()) {
            case Type.LONG -> Opcodes.LONG;
            case Type.FLOAT -> Opcodes.FLOAT;
            case Type.DOUBLE -> Opcodes.DOUBLE;
            default -> isReference(type) ? type.getInternalName() : Opcodes.INTEGER;
        };
    }

    public static List<Object> toVerification(List<Type> types) {
        return new ArrayList<>(types.stream().map(Types::toVerification).toList());
    }

    /** The null type comes out as {@code Object}. */
    public static Type fromVerification(Object type) {
        if (type instanceof String internalName) {
            return Type.getObjectType(internalName);
        }
        for (Type primitive : List.of(Type.INT_TYPE, Type.LONG_TYPE, Type.FLOAT_TYPE, Type.DOUBLE_TYPE)) {
            if (toVerification(primitive).equals(type)) {
                return primitive;
            }
        }
        return Abi.OBJECT_TYPE;
    }

    public static int slots(Object verificationType) {
        return Opcodes.LONG.equals(verificationType) || Opcodes.DOUBLE.equals(verificationType) ? 2 : 1;
    }

    /** Extends the locals of a stack map frame with more, from {@code firstSlot} on. */
    public static List<Object> withLocals(List<Object> locals, int firstSlot, Object... more) {
        List<Object> extended = new ArrayList<>(locals);
        for (int slot = locals.stream().mapToInt(Types::slots).sum(); slot < firstSlot; slot++) {
            extended.add(Opcodes.TOP);
        }
        extended.addAll(List.of(more));
        return extended;
    }

    /** Such as {@code Generator.Out}, for messages. */
    public static String simpleName(Type type) {
        String name = type.getClassName();
        return name.substring(name.lastIndexOf('.') + 1).replace('$', '.');
    }
}
