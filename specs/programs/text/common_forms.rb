# The usual forms of numbers, characters and times take shorter ways than the rest. Both must agree at the border.
def attempt
  yield
rescue ArgumentError, EncodingError => e
  e.class
end

["1.5", "-2e3", "1.e2", "1e", "1e+", "1_0.5", "1.5_5", "1e1_0", "0x1p3", ".5", "7.", "1.5.5", "0.1#{"3" * 70}"].each do |text|
  p [text.to_f, attempt { Float(text) }]
end

text = "a\u007f\u0080é\u07ff\u0800→\ud7ff\ue000\uffff\u{10000}😀"
%w[UTF-16LE UTF-16BE UTF-32LE CESU-8].each do |name|
  p [text.encode(name).unpack1("H*"), text.encode(name).encode("UTF-8") == text]
end
{ "ISO-8859-1" => "café→", "Windows-1252" => "€ é→", "KOI8-R" => "мир€", "Shift_JIS" => "日本ｱa€", "EUC-JP" => "日本ｱa€" }.each do |name, sample|
  coded = sample.encode(name, undef: :replace)
  p [coded.bytes, coded.encode("UTF-8").codepoints, attempt { sample.encode(name) }]
end
["é\xC3", "\xC0\x80", "\xE0\x80\x80", "\xED\xA0\x80", "→\xE2\x86z"].each do |broken|
  p [broken.size, attempt { broken.codepoints }, attempt { broken.encode("UTF-16LE") }]
end
p %i[upcase downcase capitalize swapcase].map { "ßißİi)é)éǅ Ωω".send(_1).codepoints }
p "a_é_".tr("_", "-").codepoints, "a^b".tr("^", "-"), "aaébbéé".squeeze.codepoints, "aabb  ".squeeze("a "), "é→a".delete("→").codepoints
p [0, 1, 7, 8, 9, 16, 17].map { "abcdefghijklmnopqrstuvwxyz".dup.insert(_1, "--  ").squeeze(" ") }, ("a" * 30).squeeze, "".squeeze
p "#{"a" * 40}B".casecmp("#{"A" * 40}a"), ("a" * 32).casecmp("A" * 33)
p (0..5).map { ["\xffabcd".b[0, _1]].pack("m0") }, %w[/w /2E /2Fi /2FiY].map { _1.unpack1("m").bytes }
p %w[H3 h* B9 b*].map { "\x1e\xa3".unpack1(_1) }

["2020-12-25 00:56:17.5 +09:00", "2020-12-25T01:02:03Z", "2020-12-25 01:02:03.1234567891 -0330", "12345-01-02 03:04:05 B",
 "2020-12-25 01:02:03 -00:00", "2020-12-25", "020-12-25 00:00:00", "2020-1-25 00:00:00", "2020-12-25 00:56 Z",
 "2020-12-25 00:56:17. Z", "2020-12-25 00:56:17 +09:60", "2020-12-25 00:56:17 +24:00", "2020-12-25 00:56:17 Z Z", ""].each do |time|
  p(attempt { Time.new(time).then { [_1.iso8601(3), _1.strftime("%z %_8z %::z %:::z %12F %C"), _1.utc?] } })
end
p Time.at(1_700_000_000, 123_456_789, :nsec).to_f, (1..9).map { Time.at(1_700_000_000, _1 * 111_111_119 % 10**9, :nsec) - Time.at(0) }
