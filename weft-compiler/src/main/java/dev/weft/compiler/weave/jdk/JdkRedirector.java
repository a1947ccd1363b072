package dev.weft.compiler.weave.jdk;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.ClassFiles;
import dev.weft.compiler.model.DurableMethod;
import dev.weft.compiler.model.JdkMethods;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.Operands;
import dev.weft.compiler.weave.flow.Operands.Operand;
import dev.weft.compiler.weave.jdk.CallSiteLoops.Form;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.LambdaRewriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Sends each call of the JDK that is given a suspending function to its suspending version in {@code
 * dev.weft.runtime.jdk}, ahead of weaving. To the later stages these are ordinary suspending calls.
 *
 * <pre>
 * list.removeIf(p)                           Iterables.removeIf(list, p)
 * list.stream().filter(p).map(f).toList()    ObjectTerminals.toList(Pipeline.stream(list, loop).filter(p).map(f))
 * </pre>
 *
 * <p>A pipeline and a {@code forEach} also get a loop of their own: see {@link CallSiteLoops}.
 *
 * <p>Whatever is not recognised stays as it is. Its function is then a plain frame, and a wait in it keeps the thread.
 */
public final class JdkRedirector {
    private static final Type PIPELINE = Type.getObjectType(Abi.JDK + "Pipeline");
    private static final Type COLLECTION = Type.getObjectType("java/util/Collection");
    private static final Type BASE_STREAM = Type.getObjectType("java/util/stream/BaseStream");

    /** The terminals that have one version for all shapes of stream. */
    private static final Set<String> SHAPELESS =
            Set.of("forEach", "forEachOrdered", "anyMatch", "allMatch", "noneMatch", "count");

    private final ClassNode owner;
    private final SuspendingFunctions functions;
    private final FunctionAdapter adapter;
    private final CallSiteLoops loops;
    private final Set<MethodNode> done = new HashSet<>();

    private JdkRedirector(ClassNode owner, CallLinker calls) {
        this.owner = owner;
        this.functions = new SuspendingFunctions(owner, calls);
        this.adapter = new FunctionAdapter(owner, calls);
        this.loops = new CallSiteLoops(owner, calls);
    }

    /** Redirects the calls in the suspending methods of a class. A durable frame could not store its place in one. */
    public static void redirectAll(ClassNode owner, CallLinker calls) {
        JdkRedirector redirector = new JdkRedirector(owner, calls);
        for (MethodNode method : List.copyOf(owner.methods)) {
            if (calls.suspends(method) && !ClassFiles.has(method, DurableMethod.ANNOTATION)) {
                redirector.redirectCallsIn(method);
            }
        }
    }

    private void redirectCallsIn(MethodNode method) {
        if (done.add(method) && (method.access & ACC_SYNCHRONIZED) == 0 && functions.occurIn(method)) {
            Plan plan = new Plan(method);
            Set<AbstractInsnNode> underMonitor = plan.operands.flow().underMonitor();
            SuspendingFunctions.callsIn(method).stream()
                    .filter(call -> !underMonitor.contains(call))
                    .forEach(plan::addCall);
            plan.apply();
        }
    }

    /** Makes a {@code flatMap}'s lambda return pipelines in place of streams, so that their stages can suspend too. */
    private void redirectResultsOf(InvokeDynamicInsnNode site) {
        Handle target = FunctionAdapter.targetOf(site);
        Optional<MethodNode> lambda = LambdaRewriter.bodyOf(owner, target);
        if (lambda.isEmpty()) {
            return;
        }
        MethodNode body = isShared(lambda.get()) ? addCopy(lambda.get()) : lambda.get();
        Plan plan = new Plan(body);
        for (AbstractInsnNode insn : body.instructions) {
            if (insn.getOpcode() == ARETURN) {
                plan.chainOf(plan.operands.find(insn, 0)).ifPresent(chain -> plan.addChain(chain, Form.GENERAL));
            }
        }
        plan.apply();
        body.desc = Types.descriptor(Abi.OBJECT_TYPE, Types.arguments(body.desc));
        site.bsmArgs[1] = new Handle(target.getTag(), owner.name, body.name, body.desc, target.isInterface());
    }

    /** Without line numbers, javac gives equal lambdas one body. */
    private boolean isShared(MethodNode body) {
        return owner.methods.stream()
                        .flatMap(method -> Arrays.stream(method.instructions.toArray()))
                        .filter(insn -> insn instanceof InvokeDynamicInsnNode site
                                ? Arrays.stream(site.bsmArgs)
                                        .anyMatch(argument -> argument instanceof Handle handle
                                                && handle.getName().equals(body.name))
                                : insn instanceof MethodInsnNode call && call.name.equals(body.name))
                        .count()
                > 1;
    }

    private MethodNode addCopy(MethodNode body) {
        MethodNode copy = new MethodNode(body.access, body.name + "$" + owner.methods.size(), body.desc, null, null);
        body.accept(copy);
        body.instructions.resetLabels();
        owner.methods.add(copy);
        return copy;
    }

    /** The changes to one method. All are worked out before the first is made, which would spoil the analysis. */
    private final class Plan {
        final Operands operands;
        private final MethodNode method;
        private final List<Runnable> edits = new ArrayList<>();

        Plan(MethodNode method) {
            this.method = method;
            this.operands = new Operands(owner.name, method);
        }

        void apply() {
            edits.forEach(Runnable::run);
        }

        void addCall(MethodInsnNode call) {
            if (StreamChain.isTerminal(call)) {
                addTerminal(call);
            } else if (functions.arePassedTo(call, operands)) {
                functions.familyOf(call).ifPresent(family -> addCall(call, family));
            }
        }

        private void addCall(MethodInsnNode call, JdkMethods.Family family) {
            if (!call.name.equals("forEach")) {
                addStatic(
                        call, family.target(), Type.getObjectType(family.type().replace('.', '/')));
                return;
            }
            addFunctions(call);
            edits.add(() -> {
                MethodNode loop = loops.addForEach(family.target().equals("Maps"));
                call.name = loop.name;
                point(call, INVOKESTATIC, Type.getObjectType(owner.name), Type.VOID_TYPE, Types.arguments(loop.desc));
                call.itf = Types.isInterface(owner);
            });
        }

        Optional<StreamChain> chainOf(Optional<Operand> stream) {
            return stream.flatMap(end -> StreamChain.endingIn(end, operands, functions::isStreamOfCollection));
        }

        private void addTerminal(MethodInsnNode terminal) {
            boolean suspends = functions.arePassedTo(terminal, operands);
            Optional<StreamChain> chain = chainOf(operands.receiverOf(terminal));
            if (chain.isEmpty()) {
                if (suspends && terminal.name.startsWith("forEach")) {
                    addStatic(terminal, "Terminals", BASE_STREAM);
                }
            } else if (suspends
                    || chain.get().stages().stream()
                            .anyMatch(stage -> functions.arePassedTo(StreamChain.callOf(stage), operands))) {
                addChain(chain.get(), Form.of(terminal));
                addStatic(terminal, terminalsFor(terminal), PIPELINE);
            }
        }

        private static String terminalsFor(MethodInsnNode terminal) {
            String shape = Types.simpleName(Type.getObjectType(terminal.owner)).replace("Stream", "");
            return (SHAPELESS.contains(terminal.name) ? "" : shape.isEmpty() ? "Object" : shape) + "Terminals";
        }

        void addChain(StreamChain chain, Form terminal) {
            List<Form> forms = new ArrayList<>();
            chain.stages().forEach(stage -> forms.add(Form.of(StreamChain.callOf(stage))));
            forms.add(terminal);
            MethodInsnNode head = StreamChain.callOf(chain.head());
            edits.add(() -> {
                chain.head().retype(PIPELINE);
                CodeBuilder loop = new CodeBuilder().add(adapter.functionOf(loops.addPipeline(forms)));
                if (StreamChain.isPlainHead(head)) {
                    loop.add(Abi.invoke(PIPELINE.getInternalName(), "of", PIPELINE, BASE_STREAM, Abi.OBJECT_LAMBDA));
                    method.instructions.insert(head, loop.list);
                } else {
                    method.instructions.insertBefore(head, loop.list);
                    point(head, INVOKESTATIC, PIPELINE, PIPELINE, List.of(COLLECTION, Abi.OBJECT_LAMBDA));
                }
            });
            for (Operand stage : chain.stages()) {
                MethodInsnNode call = StreamChain.callOf(stage);
                List<Type> parameters = addFunctions(call);
                edits.add(() -> {
                    stage.retype(PIPELINE);
                    point(call, INVOKEVIRTUAL, PIPELINE, PIPELINE, parameters);
                });
            }
        }

        private void addStatic(MethodInsnNode call, String target, Type receiver) {
            List<Type> parameters = addFunctions(call);
            parameters.add(0, receiver);
            Type result = Type.getReturnType(call.desc);
            edits.add(() -> point(call, INVOKESTATIC, Type.getObjectType(Abi.JDK + target), result, parameters));
        }

        /** Adapts each function that a call takes, whether it suspends or not. Returns the call's new parameters. */
        private List<Type> addFunctions(MethodInsnNode call) {
            List<Type> parameters = new ArrayList<>(Types.arguments(call.desc));
            if (!functions.takesFunction(call)) {
                return parameters;
            }
            for (int i = 0; i < parameters.size(); i++) {
                Type function = parameters.get(i);
                if (JdkTypes.isFunction(function)) {
                    boolean isLast = i == parameters.size() - 1;
                    SuspendingFunctions.literal(call, i, operands)
                            .ifPresentOrElse(
                                    literal -> addLiteral(call, literal, function),
                                    () -> addValue(call, function, isLast));
                    parameters.set(i, FunctionAdapter.replacementFor(function));
                }
            }
            return parameters;
        }

        private void addLiteral(MethodInsnNode call, Operand literal, Type function) {
            InvokeDynamicInsnNode site = SuspendingFunctions.siteOf(literal);
            boolean suspends = functions.suspends(site);
            boolean returnsStream = StreamChain.isOperation(call) && JdkMethods.flattens(call.name);
            edits.add(() -> {
                if (returnsStream) {
                    redirectResultsOf(site);
                }
                if (suspends) {
                    LambdaRewriter.bodyOf(owner, FunctionAdapter.targetOf(site))
                            .ifPresent(JdkRedirector.this::redirectCallsIn);
                }
                adapter.adapt(site, suspends);
                literal.retype(FunctionAdapter.replacementFor(function));
            });
        }

        /** A function is the last argument, or the one before another function. A stream refuses null at once. */
        private void addValue(MethodInsnNode call, Type function, boolean isLast) {
            CodeBuilder code = new CodeBuilder().op(isLast ? NOP : SWAP);
            if (StreamChain.isOperation(call)) {
                code.op(DUP).add(Abi.invoke("java/util/Objects", "requireNonNull", Abi.OBJECT_TYPE, Abi.OBJECT_TYPE));
                code.op(POP);
            }
            InvokeDynamicInsnNode reference = FunctionAdapter.referenceTo(function);
            code.add(reference).op(isLast ? NOP : SWAP);
            edits.add(() -> {
                adapter.adapt(reference, false);
                method.instructions.insertBefore(call, code.list);
            });
        }

        private static void point(MethodInsnNode call, int opcode, Type target, Type result, List<Type> parameters) {
            call.setOpcode(opcode);
            call.owner = target.getInternalName();
            call.desc = Types.descriptor(result, parameters);
            call.itf = false;
        }
    }
}
