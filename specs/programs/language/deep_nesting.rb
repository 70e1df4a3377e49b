# Absurd nesting is an error, or works. It never takes the process down.

{
  "parentheses" => "#{'(' * 20_000}1#{')' * 20_000}",
  "arrays" => "#{'[' * 20_000}#{']' * 20_000}",
  "sum" => "1#{' + 1' * 50_000}",
  "clauses" => "case 0\n#{"when 1 then 1\n" * 30_000}end"
}.each do |name, text|
  begin
    eval(text)
  rescue SyntaxError, SystemStackError
    nil
  end
  puts "#{name}: survived"
end
