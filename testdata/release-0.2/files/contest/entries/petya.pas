{ A Virus Attack bot that takes the most cells that it can. Make Choose smarter.
  Print debugging text with WriteLn(StdErr, ...): standard output is for moves. }

program Bot;

{$mode objfpc}{$H+}

uses SysUtils;

const
  { A cell holds a color from 1 to 5, or its owner. }
  Me = -1;
  Opponent = -2;

type
  { It has a border of zeros, so that every cell has six neighbors. }
  TBoard = array[-1..16, -1..32] of Integer;

var
  Rows, Cols, ShiftedRows: Integer;
  WholePatches: Boolean;

function Touches(const Board: TBoard; Row, Col, Player: Integer): Boolean;
var
  Slant: Integer;
begin
  if Row mod 2 = ShiftedRows then Slant := Col + 1 else Slant := Col - 1;
  Result := (Board[Row, Col - 1] = Player) or (Board[Row, Col + 1] = Player)
    or (Board[Row - 1, Col] = Player) or (Board[Row - 1, Slant] = Player)
    or (Board[Row + 1, Col] = Player) or (Board[Row + 1, Slant] = Player);
end;

{ Makes a move, and returns the number of cells that it took. }
function Play(var Board: TBoard; Player, Color: Integer): Integer;
var
  Before: TBoard;
  Row, Col, Layer: Integer;
begin
  Result := 0;
  repeat
    Before := Board;
    Layer := 0;
    for Row := 0 to Rows - 1 do
      for Col := 0 to Cols - 1 do
        if (Before[Row, Col] = Color) and Touches(Before, Row, Col, Player) then
        begin
          Board[Row, Col] := Player;
          Inc(Layer);
        end;
    Inc(Result, Layer);
  until (Layer = 0) or not WholePatches;
end;

{ The number of cells that a move of mine would take. It plays on a copy. }
function Gain(Board: TBoard; Color: Integer): Integer;
begin
  Result := Play(Board, Me, Color);
end;

function Choose(const Board: TBoard): Integer;
var
  Color: Integer;
begin
  Result := 1;
  for Color := 2 to 5 do
    if Gain(Board, Color) > Gain(Board, Result) then Result := Color;
end;

function IsBlocked(const Board: TBoard): Boolean;
var
  Color: Integer;
begin
  Result := True;
  for Color := 1 to 5 do
    if Gain(Board, Color) > 0 then Result := False;
end;

var
  Board: TBoard;
  Line: String;
  Row, Col, Owner, Color, MovesLeft: Integer;
  MyTurn: Boolean;
begin
  { The referee says which rules it plays by. }
  ShiftedRows := Ord(GetEnvironmentVariable('VIRANTS_LAYOUT') <> 'even-r');
  WholePatches := GetEnvironmentVariable('VIRANTS_CAPTURE') = 'connected';
  MovesLeft := StrToIntDef(GetEnvironmentVariable('VIRANTS_MOVE_LIMIT'), 100);

  { The rows come first, and then the seat: 0 moves first. }
  Board := Default(TBoard);
  Rows := 0;
  ReadLn(Line);
  while Length(Line) > 1 do
  begin
    Cols := Length(Line);
    for Col := 0 to Cols - 1 do Board[Rows, Col] := Ord(Line[Col + 1]) - Ord('0');
    Inc(Rows);
    ReadLn(Line);
  end;
  MyTurn := Line = '0';
  { The first player has the left start, or the lower one if they share a column. }
  if MyTurn then Owner := Me else Owner := Opponent;
  for Col := 0 to Cols - 1 do
    for Row := Rows - 1 downto 0 do
      if Board[Row, Col] = 0 then
      begin
        Board[Row, Col] := Owner;
        if Owner = Me then Owner := Opponent else Owner := Me;
      end;

  while (MovesLeft > 0) and not IsBlocked(Board) do
  begin
    if MyTurn then
    begin
      Color := Choose(Board);
      WriteLn(Color);
      Flush(Output);
      Play(Board, Me, Color);
      Dec(MovesLeft);
    end
    else
    begin
      if Eof then Break;
      ReadLn(Color);
      Play(Board, Opponent, Color);
    end;
    MyTurn := not MyTurn;
  end;
end.
