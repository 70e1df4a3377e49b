//! Every intrinsic: the methods that it stands in for, the receivers that it takes, and its cases in the order tried.

use super::Receiver::{Any, Of, Universal};
use super::number::{self as n, Exact, Float, Int, op};
use super::{Case, Intrinsic, Visitor, array, hash, object, string};
use crate::semantics::call::special::Form;
use truby_runtime::Kind;

macro_rules! intrinsics {
    (
        cases { $($id:ident [$($name:literal),*] $receiver:expr => $($case:ty),+;)* }
        forms { $($form:ident [$($form_name:literal),*] $form_receiver:expr;)* }
    ) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Id {
            $($id,)*
            Form,
        }

        pub(super) static ALL: &[Intrinsic] = &[
            $(Intrinsic { id: Id::$id, names: &[$($name),*], receiver: $receiver, cases: &[$(<$case>::ARGUMENTS),+], form: None },)*
            $(Intrinsic { id: Id::Form, names: &[$($form_name),*], receiver: $form_receiver, cases: &[], form: Some(Form::$form) },)*
        ];

        impl Id {
            /// Hands `visitor` the case at `index`.
            pub fn visit<V: Visitor>(self, index: usize, visitor: V) -> V::Output {
                let visit = match self {
                    $(Id::$id => [$(V::visit::<$case> as fn(V) -> V::Output),+][index],)*
                    Id::Form => unreachable!("a form has no cases"),
                };
                visit(visitor)
            }
        }
    };
}

const INTEGER: super::Receiver = Of(Kind::Immediate);
const FLOAT: super::Receiver = Of(Kind::Float);
const ARRAY: super::Receiver = Of(Kind::Array);
const STRING: super::Receiver = Of(Kind::String);
const HASH: super::Receiver = Of(Kind::Hash);

intrinsics! {
    cases {
        IntegerAdd ["Integer#+"] INTEGER => n::Ints<op::Add>, n::Floats<op::Add, Int, Float>;
        IntegerSub ["Integer#-"] INTEGER => n::Ints<op::Sub>, n::Floats<op::Sub, Int, Float>;
        IntegerMul ["Integer#*"] INTEGER => n::Ints<op::Mul>, n::Floats<op::Mul, Int, Float>;
        IntegerDiv ["Integer#/"] INTEGER => n::Divide<op::Div>, n::Floats<op::Div, Int, Float>;
        IntegerFloorDiv ["Integer#div"] INTEGER => n::Divide<op::Div>;
        IntegerMod ["Integer#%", "Integer#modulo"] INTEGER => n::Divide<op::Mod>;
        IntegerDivMod ["Integer#divmod"] INTEGER => n::DivMod;
        IntegerFdiv ["Integer#fdiv"] INTEGER => n::Floats<op::Div, Exact, Exact>, n::Floats<op::Div, Int, Float>;
        IntegerAnd ["Integer#&"] INTEGER => n::Ints<op::And>;
        IntegerOr ["Integer#|"] INTEGER => n::Ints<op::Or>;
        IntegerXor ["Integer#^"] INTEGER => n::Ints<op::Xor>;
        IntegerLeft ["Integer#<<"] INTEGER => n::Shift<op::ShiftLeft>, n::ShiftBack<op::ShiftRight>;
        IntegerRight ["Integer#>>"] INTEGER => n::Shift<op::ShiftRight>, n::ShiftBack<op::ShiftLeft>;
        IntegerBit ["Integer#[]"] INTEGER => n::Bit;
        IntegerNegate ["Integer#-@"] INTEGER => n::Negate;
        IntegerInvert ["Integer#~"] INTEGER => n::Invert;
        IntegerAbs ["Integer#abs", "Integer#magnitude"] INTEGER => n::Abs;
        IntegerPower ["Integer#**"] INTEGER => n::Square, n::PowerOfTwo;
        IntegerToFloat ["Integer#to_f"] INTEGER => n::ToFloat;
        IntegerEqual ["Integer#==", "Integer#==="] INTEGER => n::CompareInts<op::Equal>, n::CompareFloats<op::Equal, Exact, Float>, n::EqualsNil;
        IntegerLess ["Integer#<"] INTEGER => n::CompareInts<op::Less>, n::CompareFloats<op::Less, Exact, Float>;
        IntegerAtMost ["Integer#<="] INTEGER => n::CompareInts<op::LessOrEqual>, n::CompareFloats<op::LessOrEqual, Exact, Float>;
        IntegerGreater ["Integer#>"] INTEGER => n::CompareInts<op::Greater>, n::CompareFloats<op::Greater, Exact, Float>;
        IntegerAtLeast ["Integer#>="] INTEGER => n::CompareInts<op::GreaterOrEqual>, n::CompareFloats<op::GreaterOrEqual, Exact, Float>;
        IntegerOrder ["Integer#<=>"] INTEGER => n::OrderInts, n::OrderFloats<Exact, Float>;

        FloatAdd ["Float#+"] FLOAT => n::Floats<op::Add, Float, Float>, n::Floats<op::Add, Float, Int>;
        FloatSub ["Float#-"] FLOAT => n::Floats<op::Sub, Float, Float>, n::Floats<op::Sub, Float, Int>;
        FloatMul ["Float#*"] FLOAT => n::Floats<op::Mul, Float, Float>, n::Floats<op::Mul, Float, Int>;
        FloatDiv ["Float#/", "Float#fdiv", "Float#quo"] FLOAT => n::Floats<op::Div, Float, Float>, n::Floats<op::Div, Float, Int>;
        FloatMod ["Float#%", "Float#modulo"] FLOAT => n::FloatModulo<Float>, n::FloatModulo<Int>;
        FloatPower ["Float#**"] FLOAT => n::FloatSquare, n::Floats<op::Power, Float, Int>, n::FloatPower;
        FloatNegate ["Float#-@"] FLOAT => n::OfFloat<op::Negate>;
        FloatAbs ["Float#abs", "Float#magnitude"] FLOAT => n::OfFloat<op::Abs>;
        FloatTruncate ["Float#to_i", "Float#to_int", "Float#truncate"] FLOAT => n::Truncate;
        FloatFloor ["Float#floor"] FLOAT => n::ToInteger<op::Floor>;
        FloatCeil ["Float#ceil"] FLOAT => n::ToInteger<op::Ceil>;
        FloatRound ["Float#round"] FLOAT => n::ToInteger<op::Round>;
        FloatEqual ["Float#==", "Float#==="] FLOAT => n::CompareFloats<op::Equal, Float, Float>, n::CompareFloats<op::Equal, Float, Exact>;
        FloatLess ["Float#<"] FLOAT => n::CompareFloats<op::Less, Float, Float>, n::CompareFloats<op::Less, Float, Exact>;
        FloatAtMost ["Float#<="] FLOAT => n::CompareFloats<op::LessOrEqual, Float, Float>, n::CompareFloats<op::LessOrEqual, Float, Exact>;
        FloatGreater ["Float#>"] FLOAT => n::CompareFloats<op::Greater, Float, Float>, n::CompareFloats<op::Greater, Float, Exact>;
        FloatAtLeast ["Float#>="] FLOAT => n::CompareFloats<op::GreaterOrEqual, Float, Float>, n::CompareFloats<op::GreaterOrEqual, Float, Exact>;
        FloatOrder ["Float#<=>"] FLOAT => n::OrderFloats<Float, Float>, n::OrderFloats<Float, Exact>;
        MathSqrt ["Math.sqrt", "Math#sqrt"] Any => n::Sqrt<Float>, n::Sqrt<Int>;
        MathLog ["Math.log", "Math#log"] Any => n::Log<Float>, n::Log<Int>;
        MathSin ["Math.sin", "Math#sin"] Any => n::Math<op::Sin, Float>, n::Math<op::Sin, Int>;
        MathCos ["Math.cos", "Math#cos"] Any => n::Math<op::Cos, Float>, n::Math<op::Cos, Int>;
        MathExp ["Math.exp", "Math#exp"] Any => n::Math<op::Exp, Float>, n::Math<op::Exp, Int>;

        Not ["BasicObject#!"] Universal => object::Not;
        IsNil ["Kernel#nil?", "NilClass#nil?"] Universal => object::IsNil;
        Identical ["BasicObject#==", "BasicObject#equal?", "Kernel#eql?", "Symbol#==", "Symbol#===", "Module#==", "NilClass#===", "TrueClass#===", "FalseClass#==="] Any => object::Identical;
        Initialize ["BasicObject#initialize"] Any => object::Nothing;
        IsConstant ["Truby.constant?"] Any => object::IsConstant;
        ToBlock ["Primitive.to_block"] Any => object::Given<object::Procs>, object::Given<object::Nil>;
        ToArray ["Primitive.destructure", "Primitive.splat"] Any => object::Given<object::Arrays>;
        ToHash ["Primitive.double_splat"] Any => object::Given<object::Hashes>;

        ArrayLength ["Array#size", "Array#length"] ARRAY => array::Length;
        ArrayIsEmpty ["Array#empty?"] ARRAY => array::IsEmpty;
        ArrayAt ["Array#at"] ARRAY => array::At, array::AtFromEnd, array::Beyond;
        ArraySlice ["Array#[]", "Array#slice"] ARRAY => array::At, array::AtFromEnd, array::Beyond, array::Slice, array::SliceRange, array::SliceRest;
        ArrayFetch ["Array#fetch"] ARRAY => array::At;
        ArraySet ["Array#[]="] ARRAY => array::Set, array::SetFromEnd, array::SetNext, array::Splice, array::SpliceRange, array::SetShared;
        ArrayPush ["Array#<<", "Array#push", "Array#append"] ARRAY => array::Push, array::PushShared;
        ArrayPop ["Array#pop"] ARRAY => array::Pop, array::PopNothing, array::PopShared;
        ArrayFirst ["Array#first"] ARRAY => array::First, array::NilIfEmpty;
        ArrayLast ["Array#last"] ARRAY => array::Last, array::NilIfEmpty;
        ArrayShift ["Array#shift"] ARRAY => array::Shift;
        ArrayUnshift ["Array#unshift", "Array#prepend"] ARRAY => array::Unshift;
        ArrayInsert ["Array#insert"] ARRAY => array::Insert;
        ArrayDeleteAt ["Array#delete_at"] ARRAY => array::DeleteAt;
        ArrayRotate ["Array#rotate!"] ARRAY => array::Rotate;
        ArrayConcat ["Array#concat"] ARRAY => array::Concat;

        StringByteSize ["String#bytesize"] STRING => string::ByteSize;
        StringLength ["String#size", "String#length"] STRING => string::AsciiLength, string::BinaryLength;
        StringIsEmpty ["String#empty?"] STRING => string::IsEmpty;
        StringGetByte ["String#getbyte"] STRING => string::GetByte;
        StringSetByte ["String#setbyte"] STRING => string::SetByteInCodeRange, string::SetByte;
        StringEqual ["String#==", "String#===", "String#eql?"] STRING => string::Equal;
        StringOrder ["String#<=>"] STRING => string::Order;
        StringOrd ["String#ord"] STRING => string::AsciiOrd;
        StringAppend ["String#<<"] STRING => string::Append, string::AppendByte;
        StringPlus ["String#+"] STRING => string::Plus;
        StringAt ["String#[]", "String#slice"] STRING => string::CharAt, string::Slice;
        StringByteSlice ["String#byteslice"] STRING => string::ByteSlice;
        StringStartsWith ["String#start_with?"] STRING => string::StartsWith;
        StringEndsWith ["String#end_with?"] STRING => string::EndsWith;

        HashSize ["Hash#size", "Hash#length"] HASH => hash::Size;
        HashIsEmpty ["Hash#empty?"] HASH => hash::IsEmpty;
        HashGet ["Hash#[]"] HASH => hash::Get;
        HashLookup ["Hash#__lookup"] HASH => hash::Lookup;
        HashSet ["Hash#[]=", "Hash#store"] HASH => hash::Set;
        HashHasKey ["Hash#key?", "Hash#has_key?", "Hash#include?", "Hash#member?"] HASH => hash::HasKey;
        HashRemove ["Hash#__remove"] HASH => hash::Delete;
        HashNextPosition ["Hash#__next_position"] HASH => hash::SamePosition, hash::NoPosition, hash::LaterPosition;
        HashKeyAt ["Hash#__key_at"] HASH => hash::KeyAt;
        HashValueAt ["Hash#__value_at"] HASH => hash::ValueAt;
        HashCountIterations ["Hash#__count_iterations"] HASH => hash::CountIterations;
    }
    forms {
        NewHash ["Primitive.symbol_hash"] Any;
        New ["Class#new"] Any;
        Allocate ["Class#allocate", "Class#__new_instance"] Any;
        Send ["BasicObject#__send__", "Kernel#send"] Any;
        PublicSend ["Kernel#public_send"] Any;
        CallProc ["Proc#call", "Proc#[]", "Proc#yield", "Proc#==="] Of(Kind::Proc);
        Lambda ["Kernel#lambda", "Kernel.lambda"] Any;
        IsLambda ["Proc#lambda?"] Of(Kind::Proc);
        CallMethod ["Method#call", "Method#[]", "Method#==="] Of(Kind::Object);
        InstanceExec ["BasicObject#instance_exec"] Any;
        InstanceEval ["BasicObject#instance_eval"] Any;
        NotEqual ["BasicObject#!="] Universal;
        IsA ["Kernel#is_a?", "Kernel#kind_of?"] Universal;
        HasInstance ["Module#==="] Any;
        Class ["Kernel#class", "BasicObject#__class"] Any;
        RespondTo ["Kernel#respond_to?"] Any;
        HasCore ["Kernel#__has_core?"] Any;
        NewByKeywords ["Data.__build"] Any;
        InitializeByKeywords ["Struct#initialize", "Data#initialize"] Any;
        WithByKeywords ["Data#with"] Any;
        ReadField ["Kernel#instance_variable_get"] Any;
        WriteField ["Kernel#instance_variable_set"] Any;
        ClassVariable ["Primitive.read_class_variable", "Primitive.write_class_variable"] Any;
        MethodName ["Kernel#__method__"] Any;
        Freeze ["Kernel#freeze", "Kernel#__freeze"] Any;
        IsFrozen ["Kernel#frozen?", "BasicObject#__frozen?"] Any;
    }
}
